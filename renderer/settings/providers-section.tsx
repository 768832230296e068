import { Plus } from "lucide-react";
import { useRef, useState } from "react";
import type { Provider } from "../../app/contract/providers.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { OutcomeLine, useAction } from "../ui/form.tsx";
import { SectionHeading } from "../ui/section.tsx";
import { Tag } from "../ui/tag.tsx";
import { AddProvider, ProviderForm } from "./provider-form.tsx";
import { presetOf, providerName } from "./provider-names.ts";

const KEY_STATES: Record<Provider["key"], string> = {
  saved: "Key saved",
  environment: "Key from the environment",
  elsewhere: "Key is for another address",
  none: "No key",
};

export function ProvidersSection({ first }: { first?: string }) {
  const providers = useHost((host) => host.providers);
  const [editedId, setEditedId] = useState(first);
  const [adding, setAdding] = useState(providers.length === 0 || first !== undefined);
  const heading = useRef<HTMLHeadingElement>(null);
  const edited = providers.find((provider) => provider.id === editedId);
  const listed = !edited && !adding && providers.length > 0;

  /** The control that was used is about to go, so the focus moves to the top of what replaces it. */
  function show(view: { edit?: string; add?: true }) {
    setEditedId(view.edit);
    setAdding(view.add ?? false);
    heading.current?.focus();
  }

  const cancel = providers.length > 0 && <Button onClick={() => show({})}>Cancel</Button>;

  return (
    <div className="flex flex-col gap-4">
      <SectionHeading
        ref={heading}
        title={listed ? "Providers" : edited ? providerName(edited.id) : "Add a provider"}
        about={edited ? "Change its address, or replace its key." : "Where your cones get their models."}
      >
        {listed && (
          <Button onClick={() => show({ add: true })}>
            <Plus /> Add a provider
          </Button>
        )}
      </SectionHeading>
      {listed && (
        <ul aria-label="Connected providers" className="divide-y rounded-lg border">
          {providers.map((provider) => (
            <ProviderRow key={provider.id} provider={provider} onEdit={() => show({ edit: provider.id })} />
          ))}
        </ul>
      )}
      {edited && <ProviderForm id={edited.id} verb="Save" cancel={cancel} onSaved={() => show({})} />}
      {!edited && !listed && <AddProvider first={editedId} verb="Save" cancel={cancel} onSaved={() => show({})} />}
    </div>
  );
}

function ProviderRow({ provider, onEdit }: { provider: Provider; onEdit(): void }) {
  const [confirming, setConfirming] = useState(false);
  const { outcome, run } = useAction();
  const name = providerName(provider.id);
  const lacksKey = provider.key === "elsewhere" || (provider.key === "none" && presetOf(provider.id)?.needsKey);

  async function remove() {
    setConfirming(false);
    await call("providers.remove", { id: provider.id });
  }

  return (
    <li className="flex flex-col gap-2 px-3.5 py-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <div className="w-full min-w-0 wide:w-auto wide:flex-1">
          <p className="flex items-center gap-2 font-medium text-sm">
            <span className="truncate">{name}</span>
            <Tag tone={lacksKey ? "warn" : provider.key === "none" ? "plain" : "good"}>{KEY_STATES[provider.key]}</Tag>
          </p>
          <p className="mt-0.5 truncate text-faint text-xs">{provider.baseUrl}</p>
        </div>
        {confirming ? (
          <Button size="small" look="danger" onClick={() => run(remove)}>
            {provider.key === "saved" ? "Remove it and its key" : "Remove it"}
          </Button>
        ) : (
          <Button size="small" aria-label={`Edit ${name}`} onClick={onEdit}>
            Edit
          </Button>
        )}
        <Button
          size="small"
          look="quiet"
          aria-label={`${confirming ? "Keep" : "Remove"} ${name}`}
          onClick={() => setConfirming(!confirming)}
        >
          {confirming ? "Keep" : "Remove"}
        </Button>
      </div>
      <OutcomeLine outcome={outcome} />
    </li>
  );
}
