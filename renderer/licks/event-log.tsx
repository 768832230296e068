import { MessageSquareText, RotateCcw } from "lucide-react";
import { useCallback, useState } from "react";
import type { Fate, LoggedEvent } from "../../app/contract/licks.ts";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { useAgentName } from "../scoops/use-agent-name.ts";
import { goTo } from "../search/go-to.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ProblemLine } from "../ui/form.tsx";
import { InBatches } from "../ui/in-batches.tsx";
import { Tag } from "../ui/tag.tsx";
import { attempt } from "../ui/toasts.tsx";
import type { Tone } from "../ui/tones.ts";
import { iconOf } from "./channels.ts";
import { moment } from "./moment.ts";

const PAGE_EVENTS = 50;

const FATES: Record<Fate, { tone: Tone; means?: string }> = {
  ran: { tone: "good" },
  merged: { tone: "plain" },
  repeat: { tone: "plain", means: "It had arrived before." },
  waiting: { tone: "warn", means: "Its agent has yet to read it." },
  held: { tone: "warn", means: "It joins the next run, and starts none." },
  withdrawn: { tone: "plain" },
  refused: { tone: "error" },
};

export function EventLog() {
  const [limit, setLimit] = useState(PAGE_EVENTS);
  const load = useCallback(() => call("licks.log", { limit }), [limit]);
  const { value: events, error } = useReloaded(load, useChanges("licks"));
  if (!events) return <ProblemLine text={error} />;
  if (events.length === 0)
    return (
      <div className="m-auto max-w-sm text-balance text-center">
        <p className="font-medium">No events yet</p>
        <p className="mt-1 text-muted text-sm">
          Each one shows here, with what became of it. To try one, press Fire now under Set up.
        </p>
      </div>
    );
  return (
    <>
      <ul aria-label="Events" className="-my-2 divide-y">
        <InBatches>
          {events.map((event) => (
            <Event key={event.id} event={event} />
          ))}
        </InBatches>
      </ul>
      {events.length === limit && (
        <Button className="shrink-0 self-center" onClick={() => setLimit(limit + 4 * PAGE_EVENTS)}>
          Show earlier events
        </Button>
      )}
    </>
  );
}

function Event({ event }: { event: LoggedEvent }) {
  const { id, channel, title, count, at, fate, note, line, agent, entry, severity } = event;
  const agentName = useAgentName(agent);
  const Icon = iconOf(channel);
  return (
    <li aria-label={id} className="flex items-center gap-2 wide:gap-3 py-2 text-sm">
      <Icon className={severity === "error" ? "text-danger" : "text-faint"} />
      <div className="min-w-0 flex-1">
        <p className="truncate">
          <span className="font-medium">{title}</span>
          {count > 1 && <span className="text-muted"> ×{count.toLocaleString("en")}</span>}
          {agentName && <span className="text-faint"> to {agentName}</span>}
        </p>
        <p className="truncate text-faint text-xs" title={new Date(at).toLocaleString()}>
          {moment(at)} · {id} · {note ?? FATES[fate].means ?? line}
        </p>
      </div>
      <Tag tone={FATES[fate].tone}>{fate}</Tag>
      <div className="grid w-14 shrink-0 grid-cols-2">
        {agent && entry !== null && (
          <IconButton icon={MessageSquareText} label="Show its run" onClick={() => goTo(agent, { entry, query: "" })} />
        )}
        {event.replayable && (
          <IconButton
            icon={RotateCcw}
            label="Replay"
            className="col-start-2"
            onClick={() => attempt(call("licks.replay", { id }))}
          />
        )}
      </div>
    </li>
  );
}
