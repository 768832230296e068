import type { Agent } from "../../app/contract/agents.ts";
import { flavourOf } from "../cones/flavour.ts";

/** A scoop without its cone. A one-shot's is smaller, and a dropped one's has lost its colour. */
export function ScoopMark({
  agent,
  className = "size-4.5",
}: {
  agent: Pick<Agent, "id"> & Partial<Agent>;
  className?: string;
}) {
  return (
    <svg
      viewBox={agent.scoop?.oneShot ? "-3 -3 26 26" : "0 0 20 20"}
      aria-hidden="true"
      className={`shrink-0 stroke-outline ${agent.archived ? "opacity-60 grayscale" : ""} ${className}`}
      fill="none"
      strokeWidth={1.3}
      strokeLinecap="round"
      strokeLinejoin="round"
    >
      <path
        fill={flavourOf(agent)}
        d="M3.2 12C2.6 6.6 5.6 3 10 3s7.4 3.6 6.8 9c1.6.9 1.6 3.1.1 3.9-1.1.6-2.3.4-3.1-.3-.9 1.4-2.9 1.6-3.9.3-1 1.2-2.9 1-3.7-.3-.9.7-2.2.9-3.2.2-1.4-.9-1.3-2.9.2-3.8z"
      />
      <path stroke="#fffdfa" opacity={0.85} d="M5.9 9.2c.3-1.5 1.1-2.7 2.5-3.3" />
    </svg>
  );
}
