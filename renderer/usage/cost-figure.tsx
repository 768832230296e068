import { type Cost, chargedUsd, costInWords, dollars, unpricedInWords } from "../../app/contract/usage.ts";

interface CostFigureProps {
  cost: Cost;
  title: string;
  /** Beside a name, which "est." would crowd out. */
  tight?: boolean;
  className?: string;
}

/** A sum where room is short. Pointing at it explains an estimate. */
export function CostFigure({ cost, title, tight, className }: CostFigureProps) {
  return (
    <span title={cost.unpriced > 0 ? unpricedInWords(cost) : title} className={className}>
      {figureOf(cost, tight)}
    </span>
  );
}

function figureOf(cost: Cost, tight = false): string {
  if (cost.assumedUsd > 0) return tight ? `~${dollars(chargedUsd(cost))}` : costInWords(cost);
  return cost.unpriced > 0 && cost.usd > 0 ? `${dollars(cost.usd)}+` : costInWords(cost);
}
