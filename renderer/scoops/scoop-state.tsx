import type { Agent } from "../../app/contract/agents.ts";
import { chargedUsd } from "../../app/contract/usage.ts";
import { useHost } from "../host/host-store.ts";
import { pendingIn } from "../questions/pending.ts";
import { describeCall } from "../steps/describe-call.ts";
import { WAITING } from "../transcript/waiting.ts";
import { useNow } from "../ui/use-now.ts";
import { duration } from "../ui/wording.ts";
import { CostFigure } from "../usage/cost-figure.tsx";
import { useScoops } from "./scoop-store.ts";
import { isStarting } from "./starting.ts";

/** What a scoop is doing, or else how it stands, in a few words. */
export function ScoopState({ agent }: { agent: Agent }) {
  const asks = useHost((host) => pendingIn(host, agent.id).length > 0);
  const doing = useScoops(({ doings }) => doings[agent.id]);
  if (asks || agent.archived || agent.status !== "working")
    return <span className="truncate">{asks ? "Waiting for you" : standing(agent)}</span>;
  const { call, waitsFor, retrying } = doing ?? {};
  const step = call && describeCall(call, call.done ? "ok" : "running", undefined, agent.folder);
  const working = step ? `${step.verb} ${step.target}` : "Thinking";
  const { words, why } = waitsFor ? WAITING[waitsFor] : { words: retrying ? "Waiting to retry" : working };
  return (
    <span className="truncate" title={why ?? words}>
      {words}
    </span>
  );
}

function standing(agent: Agent): string {
  const { scoop, status, archived } = agent;
  if (isStarting(agent)) return "Starting…";
  const ended = scoop?.state === "gone" ? "Rewound" : scoop?.oneShot ? "Ended" : "Dropped";
  const state = archived ? ended : status === "failed" ? "Failed" : "Idle";
  return [state, scoop?.role, scoop?.muted && "muted"].filter(Boolean).join(" · ");
}

/** How long it has been working, and what it has spent. That a price is unknown, its cone's row says. */
export function ScoopFigures({ agent }: { agent: Agent }) {
  const since = useScoops(({ doings }) => doings[agent.id]?.startedAt);
  const cost = useHost((host) => host.spend[agent.id]);
  return (
    <>
      {typeof since === "number" && agent.status === "working" && <Elapsed since={since} />}
      {cost && chargedUsd(cost) > 0 && <CostFigure tight cost={cost} title="Spent so far" />}
    </>
  );
}

function Elapsed({ since }: { since: number }) {
  return <span>{duration(useNow() - since)}</span>;
}
