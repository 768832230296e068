import type { Agent } from "../../app/contract/agents.ts";
import { numberOf } from "../../app/contract/scoops.ts";

/** A long name is cut, and its number never: that is all that tells it from its namesakes. */
export function NumberedName({ agent, className = "" }: { agent: Pick<Agent, "id" | "name">; className?: string }) {
  const number = numberOf(agent);
  return (
    <span className={`flex min-w-0 whitespace-pre ${className}`}>
      <span className="overflow-hidden text-ellipsis">{agent.name}</span>
      {number && <span className="font-normal text-faint"> {number}</span>}
    </span>
  );
}
