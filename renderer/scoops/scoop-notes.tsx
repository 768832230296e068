import { ShieldQuestion } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import type { Agent } from "../../app/contract/agents.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { byId } from "../host/agent-lookups.ts";
import { coneOnScreen, useHost } from "../host/host-store.ts";
import { matters, pendingIn } from "../questions/pending.ts";
import { Button } from "../ui/button.tsx";
import { Splash } from "../ui/splash.tsx";
import { openAgent } from "./scoop-actions.ts";
import { ScoopMark } from "./scoop-mark.tsx";
import { isStarting } from "./starting.ts";

export function EmptyScoop({ agent }: { agent: Agent }) {
  const cone = useHost(coneOnScreen)?.name;
  const mark = <ScoopMark agent={agent} className="size-14 stroke-[0.7]" />;
  if (agent.archived) return <Splash mark={mark} title={agent.name} text="It was dropped before it said anything." />;
  return (
    <Splash
      mark={mark}
      title={isStarting(agent) ? `Starting ${agent.name}…` : `${agent.name} is ready`}
      text={`Give it a job here, or let ${cone} feed it one. What you say here stays in this chat.`}
    />
  );
}

/** Stands where a dropped scoop's composer was. */
export function DroppedNote({ agent: { name, scoop } }: { agent: Agent }) {
  const cone = useHost(coneOnScreen);
  const fate =
    scoop?.state === "gone" ? "went with a rewind" : scoop?.oneShot ? "was a one-shot, and has ended" : "was dropped";
  return (
    <div className="column shrink-0 pb-3 wide:pb-5">
      <div className="flex flex-wrap items-center justify-between gap-2 rounded-xl border bg-sunken py-2.5 pr-2.5 pl-4 text-muted text-sm">
        <p className="wrap-anywhere">
          {name} {fate}. Its conversation stays readable.
        </p>
        {cone && (
          <Button size="small" className="max-w-full text-ink" onClick={() => openAgent(cone.id)}>
            <span className="truncate">Go to {cone.name}</span>
          </Button>
        )}
      </div>
    </div>
  );
}

/** A scoop that waits for the user in a chat that is not on screen. */
export function AskingElsewhere({ agent }: { agent: Agent }) {
  const [first, ...others] = useHost(
    useShallow((host) => {
      const here = pendingIn(host, agent.id);
      const isScoop = (asking: string) => byId(host.agents).get(asking)?.scoop;
      return matters(host).filter((one) => isScoop(one.agent) && !here.includes(one));
    }),
  );
  const asking = useHost((host) => host.agents.find(({ id }) => id === first?.agent));
  if (!first || !asking) return null;
  return (
    <section
      aria-label="A scoop asks"
      className="flex shrink-0 items-center gap-2.5 border-b bg-sunken px-4 py-1.5 text-sm"
    >
      <ShieldQuestion className="text-accent" />
      <p className="min-w-0 flex-1 truncate text-muted">
        <strong className="font-medium text-ink">{numberedName(asking)} asks:</strong>{" "}
        {revealedLine(first.question.summary)}
      </p>
      {others.length > 0 && <span className="shrink-0 text-faint text-xs">and {others.length} more</span>}
      <Button size="small" onClick={() => openAgent(asking.id)}>
        Review
      </Button>
    </section>
  );
}
