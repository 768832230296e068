import { type Cost, costInWords, dollars, unpricedInWords } from "../../app/contract/usage.ts";

/** A sum where room is short. Pointing at it explains an estimate. */
export function CostFigure({ cost, title, className }: { cost: Cost; title: string; className?: string }) {
  const isFloor = cost.unpriced > 0 && cost.assumedUsd === 0 && cost.usd > 0;
  return (
    <span title={cost.unpriced > 0 ? unpricedInWords(cost) : title} className={className}>
      {isFloor ? `${dollars(cost.usd)}+` : costInWords(cost)}
    </span>
  );
}
