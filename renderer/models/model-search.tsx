import { Command } from "cmdk";
import { Check, CornerDownLeft, Search, Settings, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Model } from "../../app/contract/providers.ts";
import { configure } from "../cones/cone-actions.ts";
import { providerName } from "../settings/provider-names.ts";
import { closeOverlay, openOverlay } from "../shell/view-store.ts";
import { Spinner } from "../ui/spinner.tsx";
import { counted, tokenCount } from "../ui/wording.ts";
import { loadModels, useModels } from "./model-store.ts";

/** A router lists hundreds. Typing finds the rest sooner than scrolling would. */
const SHOWN_PER_PROVIDER = 50;

export function ModelSearch({ agent }: { agent: Agent }) {
  const { models, problems, loading } = useModels();
  const [query, setQuery] = useState("");
  useEffect(() => void loadModels(), []);

  const typed = query.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const found = models.filter(({ id, name }) => words.every((word) => `${id} ${name}`.toLowerCase().includes(word)));
  // A router's ids contain other providers' whole ids, and Enter takes the first.
  found.sort((a, b) => Number(b.id === typed) - Number(a.id === typed));
  const unlisted = /^[^/\s]+\/\S+$/.test(typed) && !models.some(({ id }) => id === typed);

  function choose(model: string) {
    closeOverlay();
    void configure(agent, { model });
  }

  return (
    <Command
      label="Search models"
      shouldFilter={false}
      vimBindings={false}
      defaultValue={agent.model ?? undefined}
      loop
    >
      <div className="flex items-center gap-2 border-b px-3 text-faint">
        {loading ? <Spinner /> : <Search className="size-3.5" />}
        <Command.Input
          autoFocus
          value={query}
          onValueChange={setQuery}
          placeholder="Search, or type provider/model"
          className="h-10 min-w-0 flex-1 text-ink text-sm outline-none"
        />
      </div>
      {problems.map(({ provider, message }) => (
        <p key={provider} className="wrap-anywhere flex gap-2 border-b bg-warning-soft px-3 py-2 text-warning text-xs">
          <TriangleAlert className="mt-0.5 size-3.5" />
          {message}
        </p>
      ))}
      {found.length === 0 && !unlisted && (
        <p className="px-3 pt-3 pb-2 text-faint text-sm">
          {loading ? "Asking your providers…" : "No model found. Any provider/model can be typed in full."}
        </p>
      )}
      <Command.List label="Models" className="max-h-[min(20rem,45vh)] scroll-py-1 overflow-y-auto p-1">
        {[...Map.groupBy(found, (model) => model.provider)].map(([provider, offered]) => (
          <Command.Group key={provider} heading={<Heading provider={provider} count={offered.length} />}>
            {offered.slice(0, SHOWN_PER_PROVIDER).map((model) => (
              <ModelItem key={model.id} model={model} current={model.id === agent.model} onChoose={choose} />
            ))}
          </Command.Group>
        ))}
        {unlisted && (
          <Command.Item value={typed} onSelect={() => choose(typed)} className="choice">
            <CornerDownLeft className="size-3.5 text-faint" />
            <span className="truncate">Use {typed}</span>
          </Command.Item>
        )}
        <Command.Item onSelect={() => openOverlay({ type: "settings" })} className="choice text-muted">
          <Settings className="size-3.5 text-faint" /> Manage providers…
        </Command.Item>
      </Command.List>
    </Command>
  );
}

function Heading({ provider, count }: { provider: string; count: number }) {
  return (
    <span className="flex justify-between px-2 py-1 font-medium text-faint text-xs">
      {providerName(provider)}
      {count > SHOWN_PER_PROVIDER && <span>{counted(count, "model")}; type to narrow</span>}
    </span>
  );
}

function ModelItem({ model, current, onChoose }: { model: Model; current: boolean; onChoose(id: string): void }) {
  return (
    <Command.Item value={model.id} onSelect={() => onChoose(model.id)} className="choice">
      <span className="truncate">{model.name}</span>
      {current && <Check role="img" aria-label="in use" className="size-3.5 text-accent" />}
      {model.contextWindow && (
        <span className="ml-auto text-faint text-xs tabular-nums">{tokenCount(model.contextWindow)}</span>
      )}
    </Command.Item>
  );
}
