import { type KeyboardEvent, useState } from "react";
import { chargedUsd, costInWords, dollars, type UsageReport } from "../../app/contract/usage.ts";
import { counted, tokenCount } from "../ui/wording.ts";
import { tokensIn } from "./figures.ts";

const MEASURES = {
  cost: { of: chargedUsd, label: dollars },
  tokens: { of: tokensIn, label: tokenCount },
};
const KEYS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: -Infinity,
  End: Infinity,
};

const dateOf = (day = "") => new Date(`${day}T12:00`).toLocaleDateString("en", { month: "short", day: "numeric" });

/** The next round number whose half is round too. */
function roundUp(amount: number): number {
  const power = 10 ** Math.floor(Math.log10(amount));
  return ([1, 2, 3, 4, 6, 8].find((step) => step * power >= amount) ?? 10) * power;
}

interface DayChartProps {
  days: UsageReport["days"];
  measure: keyof typeof MEASURES;
}

/** A bar for each day. The pointer or the arrow keys choose the one whose figures are read out. */
export function DayChart({ days, measure }: DayChartProps) {
  const [pointed, setPointed] = useState<number>();
  const { of, label } = MEASURES[measure];
  const last = days.length - 1;
  const chosen = Math.min(pointed ?? last, last);
  const day = days[chosen];
  if (!day) return null;
  const top = roundUp(Math.max(...days.map(of)) || 1);
  const date = chosen === last ? "Today" : dateOf(day.day);
  const figures = `${costInWords(day)} · ${tokenCount(tokensIn(day))} tokens · ${counted(day.requests, "request")}`;
  const slot = 100 / days.length;

  function onKeyDown(event: KeyboardEvent) {
    const step = KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    setPointed(Math.max(0, Math.min(last, chosen + step)));
  }

  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-2.5 text-faint text-xs tabular-nums">
      <p className="col-span-2 pb-4 text-muted text-sm">
        <strong className="mr-2 font-medium text-ink">{date}</strong> {figures}
      </p>
      <div aria-hidden className="-my-2.25 flex flex-col justify-between text-right">
        {[top, top / 2, 0].map((amount) => (
          <span key={amount}>{label(amount)}</span>
        ))}
      </div>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Day"
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={chosen}
        aria-valuetext={`${date}: ${figures}`}
        onKeyDown={onKeyDown}
        onPointerLeave={() => setPointed(undefined)}
        className="h-36 min-w-0 rounded-sm"
      >
        <svg aria-hidden="true" className="size-full overflow-visible">
          {["0%", "50%", "100%"].map((y) => (
            <line key={y} x2="100%" y1={y} y2={y} className="stroke-line" shapeRendering="crispEdges" />
          ))}
          {days.map((one, index) => {
            // A day with any spending at all stays visible beside a dear one.
            const height = of(one) > 0 ? Math.max(1.5, (of(one) / top) * 100) : 0;
            return (
              <g key={one.day} onPointerEnter={() => setPointed(index)}>
                <rect x={`${index * slot}%`} width={`${slot}%`} height="100%" fill="transparent" />
                <rect
                  x={`${(index + 0.14) * slot}%`}
                  width={`${slot * 0.72}%`}
                  y={`${100 - height}%`}
                  height={`${height}%`}
                  rx={2}
                  className={index === chosen ? "fill-accent" : "fill-waffle"}
                />
              </g>
            );
          })}
        </svg>
      </div>
      <div aria-hidden className="col-start-2 flex justify-between pt-1.5">
        <span>{dateOf(days[0]?.day)}</span>
        <span>Today</span>
      </div>
    </div>
  );
}
