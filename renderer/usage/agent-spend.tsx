import { chargedUsd } from "../../app/contract/usage.ts";
import { useHost } from "../host/host-store.ts";
import { CostFigure } from "./cost-figure.tsx";

/** What an agent has spent in all, for its row in the rail. */
export function AgentSpend({ agent }: { agent: string }) {
  const cost = useHost((host) => host.spend[agent]);
  if (!cost || (cost.usd === 0 && cost.unpriced === 0)) return null;
  return (
    <span className="shrink-0 whitespace-pre tabular-nums">
      {chargedUsd(cost) === 0 ? " · cost " : " · "}
      <CostFigure cost={cost} title="Spent so far" />
    </span>
  );
}
