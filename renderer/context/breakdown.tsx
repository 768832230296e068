import { useCallback } from "react";
import type { ContextBreakdown, ContextParts } from "../../app/contract/context.ts";
import type { ContextUse } from "../../app/contract/events.ts";
import { call } from "../host/connection.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { Button } from "../ui/button.tsx";
import { attempt, showToast } from "../ui/toasts.tsx";
import { tokenCount } from "../ui/wording.ts";

const PARTS: [name: keyof ContextParts, label: string, colour: string][] = [
  ["instructions", "Instructions and tools", "bg-waffle"],
  ["summary", "Summary", "bg-ube"],
  ["messages", "Messages", "bg-strawberry"],
  ["results", "Tool results", "bg-pistachio"],
  ["images", "Images", "bg-blueberry"],
];

interface BreakdownProps {
  agent: string;
  context: ContextUse;
  compacting: boolean;
}

export function Breakdown({ agent, context, compacting }: BreakdownProps) {
  const { value: breakdown, error } = useReloaded(
    useCallback(() => call("context.breakdown", { to: agent }), [agent]),
    context,
  );

  const parts = PARTS.filter(([name]) => breakdown?.parts[name]);
  const whole = Math.max(context.tokens, context.limit ?? 0);
  return (
    <>
      <h2 className="font-medium">What the model reads</h2>
      <div className="mt-2.5 flex h-1.5 gap-px overflow-hidden rounded-full bg-line">
        {parts.map(([name, , colour]) => (
          <span
            key={name}
            className={`min-w-0.5 ${colour}`}
            style={{ width: `${(100 * (breakdown?.parts[name] ?? 0)) / whole}%` }}
          />
        ))}
      </div>
      <dl className="mt-2.5 grid grid-cols-[1fr_auto] gap-y-1 text-muted tabular-nums">
        {parts.map(([name, label, colour]) => (
          <div key={name} className="contents">
            <dt className="flex items-center gap-2">
              <span className={`size-2 rounded-full ${colour}`} />
              {label}
            </dt>
            <dd className="text-right">{tokenCount(breakdown?.parts[name] ?? 0)}</dd>
          </div>
        ))}
      </dl>
      <div className="mt-3 flex items-center justify-between gap-3 border-t pt-3">
        <p className="whitespace-pre-line text-faint text-xs">{error ?? (breakdown && policyOf(breakdown, context))}</p>
        <Button size="small" disabled={compacting} onClick={() => compact(agent)}>
          Compact now
        </Button>
      </div>
    </>
  );
}

function policyOf({ window, compacts }: ContextBreakdown, { limit }: ContextUse): string {
  const when = compacts && limit ? `Compacts at ${tokenCount(limit)}.` : "Never compacts by itself.";
  return `${when}\n${window ? `The model holds ${tokenCount(window)}.` : "Its window is not known."}`;
}

async function compact(to: string): Promise<void> {
  const compacted = await attempt(call("context.compact", { to }));
  if (compacted?.outcome === "too-short") showToast({ text: "This conversation is too short to compact." });
}
