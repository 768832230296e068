import { AppWindow, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { PLAYWRIGHT_PACKAGE } from "../../app/contract/mcp.ts";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { Button } from "../ui/button.tsx";
import { CONTROL } from "../ui/field.tsx";
import { Form, OutcomeLine, ProblemLine, useAction } from "../ui/form.tsx";
import { EmptyList, SectionHeading } from "../ui/section.tsx";
import { ServerRow } from "./server-row.tsx";

const EXAMPLE = `{
  "mcpServers": {
    "notes": { "command": "npx", "args": ["-y", "…"] },
    "tracker": { "url": "https://…/mcp" }
  }
}`;

const listServers = () => call("mcp.list", {});

export function McpSection() {
  const { value: servers, error } = useReloaded(listServers, useChanges("mcp"));
  const [adding, setAdding] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);

  /** The control that was used is about to go, so the focus moves to the top. */
  function done() {
    setAdding(false);
    heading.current?.focus();
  }

  return (
    <div className="flex flex-col gap-4">
      <SectionHeading ref={heading} title="MCP servers" about="More tools for your cones. They run outside the fence.">
        {!adding && (
          <Button onClick={() => setAdding(true)}>
            <Plus /> Add servers
          </Button>
        )}
      </SectionHeading>
      <ProblemLine text={error} />
      {adding && <PasteForm onDone={done} />}
      {!adding && servers?.length === 0 && (
        <EmptyList>None yet. Add servers by pasting a config, such as Claude Desktop’s.</EmptyList>
      )}
      {!!servers?.length && (
        <ul aria-label="Servers" className="divide-y rounded-lg border">
          {servers.map((server) => (
            <ServerRow key={server.name} server={server} onRemoved={done} />
          ))}
        </ul>
      )}
      {servers?.every(({ name }) => name !== "playwright") && <BrowserPreset onAdded={done} />}
    </div>
  );
}

function PasteForm({ onDone }: { onDone(): void }) {
  const [config, setConfig] = useState("");
  const { busy, outcome, run } = useAction();
  return (
    <Form className="gap-2!" onSubmit={() => run(() => call("mcp.add", { config }).then(onDone))}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus.
        autoFocus
        aria-label="Config"
        spellCheck={false}
        placeholder={EXAMPLE}
        className={`${CONTROL} h-40! resize-none py-2 font-mono text-xs!`}
        value={config}
        onChange={(event) => setConfig(event.target.value)}
      />
      <p className="text-faint text-xs">Each is started once, with all your rights. Add only servers that you trust.</p>
      <OutcomeLine outcome={outcome} />
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" look="primary" disabled={busy}>
          Add
        </Button>
      </div>
    </Form>
  );
}

function BrowserPreset({ onAdded }: { onAdded(): void }) {
  const { outcome, run } = useAction();
  return (
    <>
      <div className="flex flex-wrap items-center gap-3 rounded-lg bg-sunken px-3.5 py-3">
        <AppWindow className="mt-0.5 self-start text-muted" />
        <div className="min-w-48 flex-1">
          <p className="font-medium text-sm">Let agents drive a browser</p>
          <p className="text-muted text-xs">
            Each gets its own, without your logins. Downloads {PLAYWRIGHT_PACKAGE}, and needs Node and Chrome or
            Chromium.
          </p>
        </div>
        <Button size="small" className="ml-auto" onClick={() => run(() => call("mcp.addPlaywright", {}).then(onAdded))}>
          Add Playwright
        </Button>
      </div>
      <OutcomeLine outcome={outcome} />
    </>
  );
}
