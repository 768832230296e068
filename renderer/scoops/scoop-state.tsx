import type { Agent } from "../../app/contract/agents.ts";
import { useHost } from "../host/host-store.ts";
import { pendingIn } from "../questions/pending.ts";
import { describeCall } from "../steps/describe-call.ts";
import { useNow } from "../ui/use-now.ts";
import { duration } from "../ui/wording.ts";
import { useScoops } from "./scoop-store.ts";
import { isStarting } from "./starting.ts";

/** What a scoop is doing, or else how it stands, in a few words. */
export function ScoopState({ agent }: { agent: Agent }) {
  const asks = useHost((host) => pendingIn(host, agent.id).length > 0);
  const doing = useScoops(({ doings }) => doings[agent.id]);
  if (asks || agent.archived || agent.status !== "working")
    return <span className="truncate">{asks ? "Waiting for you" : standing(agent)}</span>;
  const { call } = doing ?? {};
  const step = call && describeCall(call, call.done ? "ok" : "running", undefined, agent.folder);
  const words = step ? `${step.verb} ${step.target}` : "Thinking";
  return (
    <>
      <span className="truncate" title={words}>
        {words}
      </span>
      {doing && <Elapsed since={doing.since} />}
    </>
  );
}

function standing(agent: Agent): string {
  const { scoop, status, archived } = agent;
  if (isStarting(agent)) return "Starting…";
  const ended = scoop?.state === "gone" ? "Rewound" : scoop?.oneShot ? "Ended" : "Dropped";
  const state = archived ? ended : status === "failed" ? "Failed" : "Idle";
  return [state, scoop?.role, scoop?.muted && "muted"].filter(Boolean).join(" · ");
}

function Elapsed({ since }: { since: number }) {
  return <span className="shrink-0 whitespace-pre tabular-nums">{` · ${duration(useNow() - since)}`}</span>;
}
