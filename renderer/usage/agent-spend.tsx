import { costInWords, dollars } from "../../app/contract/usage.ts";
import { useHost } from "../host/host-store.ts";

/** What an agent has spent in all, for its row in the rail. */
export function AgentSpend({ agent }: { agent: string }) {
  const cost = useHost((host) => host.spend[agent]);
  if (!cost || (cost.usd === 0 && cost.unpriced === 0)) return null;
  return (
    <span title={`Spent: ${costInWords(cost)}`} className="shrink-0 whitespace-pre tabular-nums">
      {cost.usd === 0 ? " · cost unknown" : ` · ${dollars(cost.usd)}${cost.unpriced > 0 ? "+" : ""}`}
    </span>
  );
}
