import { type Cost, costInWords } from "../../app/contract/usage.ts";

/** For a turn's summary line, which stays quiet about what was free or has no known price. */
export function costParts(cost: Cost): string[] {
  return cost.usd > 0 ? [costInWords(cost)] : [];
}

export function TurnCost({ cost }: { cost: Cost }) {
  return costParts(cost).map((text) => (
    <span key={text} title="What this turn cost" className="ml-1.5 self-center text-faint text-xs tabular-nums">
      {text}
    </span>
  ));
}
