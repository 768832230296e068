import { type Cost, chargedUsd, costInWords } from "../../app/contract/usage.ts";
import { CostFigure } from "./cost-figure.tsx";

/** For a turn's summary line, which stays quiet about what budgets were not charged for. */
export function costParts(cost: Cost): string[] {
  return chargedUsd(cost) > 0 ? [costInWords(cost)] : [];
}

export function TurnCost({ cost }: { cost: Cost }) {
  if (chargedUsd(cost) === 0) return null;
  return (
    <CostFigure
      cost={cost}
      title="What this turn cost"
      className="ml-1.5 self-center text-faint text-xs tabular-nums"
    />
  );
}
