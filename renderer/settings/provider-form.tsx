import { Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { WIRE_APIS, type WireApi } from "../../app/contract/choices.ts";
import { PROVIDER_PRESETS, type Provider } from "../../app/contract/providers.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { Tiles } from "../ui/tiles.tsx";
import { counted } from "../ui/wording.ts";
import { presetOf } from "./provider-names.ts";

const CUSTOM = "";
const PRESETS = [
  ...PROVIDER_PRESETS.map(({ id, name }) => ({ value: id, content: name })),
  { value: CUSTOM, content: "Custom" },
];
const API_NAMES: Record<WireApi, string> = {
  anthropic: "Anthropic Messages",
  "openai-responses": "OpenAI Responses",
  "openai-chat": "OpenAI Chat",
};
const APIS = WIRE_APIS.toReversed().map((api) => ({ value: api, content: API_NAMES[api] }));
/** What the empty key field says when there is a key to keep. The key itself never comes back to the window. */
const KEPT_KEYS: Partial<Record<Provider["key"], string>> = {
  saved: "Saved. Paste another to replace it",
  environment: "Taken from the environment",
};

interface Finish {
  verb: string;
  cancel?: ReactNode;
  onSaved?(): void;
}

export function AddProvider({ first, ...finish }: Finish & { first?: string }) {
  const providers = useHost((host) => host.providers);
  const unused = PROVIDER_PRESETS.find((preset) => !providers.some(({ id }) => id === preset.id));
  const [id, setId] = useState((presetOf(first) ?? unused)?.id ?? CUSTOM);
  return (
    <div className="flex flex-col gap-4">
      <Tiles hideLabel label="Provider" value={id} choices={PRESETS} onChoose={setId} />
      {/* A fresh form for each, so that a key typed for one is never sent to another. */}
      <ProviderForm key={id} id={id} {...finish} />
    </div>
  );
}

export function ProviderForm({ id, verb, cancel, onSaved }: Finish & { id: string }) {
  const providers = useHost((host) => host.providers);
  const keyStorage = useHost((host) => host.keyStorage);
  const saved = providers.find((provider) => provider.id === id);
  const preset = presetOf(id);
  const known = saved ?? preset;
  const [form, setForm] = useState({ id, api: known?.api ?? "openai-chat", baseUrl: known?.baseUrl ?? "", key: "" });
  const [testing, saving] = [useAction(), useAction()];
  const keptKey = saved?.baseUrl === form.baseUrl.trim() ? saved.key : "none";

  function edit(change: Partial<typeof form>) {
    setForm({ ...form, ...change });
    // A wrong address may never answer, and its verdict would be taken for that of the new one.
    testing.abandon();
    saving.forget();
  }

  function connection() {
    const [name, baseUrl, key] = [form.id.trim(), form.baseUrl.trim(), form.key.trim()];
    if (!name) throw new Error("Give this provider a name.");
    if (id === CUSTOM && providers.some((provider) => provider.id === name.toLowerCase()))
      throw new Error(`There is already a provider named ${name}. Choose another name, or edit that one.`);
    if (!baseUrl) throw new Error("Enter the provider's address.");
    if (!key && preset?.needsKey && baseUrl === preset.baseUrl && !KEPT_KEYS[keptKey])
      throw new Error(`Paste your ${preset.name} API key first.`);
    return { id: name, api: form.api, baseUrl, key: key || undefined };
  }

  async function test() {
    saving.forget();
    const { models } = await call("providers.test", connection());
    return `Connected. It offers ${counted(models, "model")}.`;
  }

  async function save() {
    testing.abandon();
    await call("providers.save", connection());
    onSaved?.();
  }

  return (
    <Form onSubmit={() => saving.run(save)}>
      {id === CUSTOM && (
        <Field label="Name" placeholder="deepseek" value={form.id} onChange={(name) => edit({ id: name })} />
      )}
      {!preset && <Tiles label="API format" value={form.api} choices={APIS} onChoose={(api) => edit({ api })} />}
      <Field
        label="Address"
        type="url"
        placeholder="https://api.example.com/v1"
        value={form.baseUrl}
        onChange={(baseUrl) => edit({ baseUrl })}
      />
      <Field
        label="API key"
        type="password"
        placeholder={KEPT_KEYS[keptKey] ?? (preset?.needsKey ? "Paste your key" : "Only if the server asks for one")}
        value={form.key}
        onChange={(key) => edit({ key })}
        hint={
          <span className="flex gap-1.5">
            <Lock className="mt-0.75 size-3" />
            {keyStorage} Yours is sent only to the address above.
          </span>
        }
      />
      <OutcomeLine outcome={testing.outcome ?? saving.outcome} />
      <div className="flex items-center gap-2">
        <Button onClick={() => testing.run(test)}>Test connection</Button>
        <span className="flex-1 text-faint">{(testing.busy || saving.busy) && <Spinner />}</span>
        {cancel}
        <Button type="submit" look="primary">
          {verb}
        </Button>
      </div>
    </Form>
  );
}
