import { median, type Sample } from "./benchmark.ts";
import { floor, parlor } from "./contenders.ts";

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A Markdown table of medians, with how many times better Parlor is than the best of the others but the floor. */
export function table(samples: Sample[]): string {
  const contenders = [...new Set(samples.map(({ contender }) => contender))];
  const rows = [...Map.groupBy(samples, ({ work }) => work)].map(([work, all]) => {
    const medians = new Map(
      [...Map.groupBy(all, ({ contender }) => contender)].map(([name, own]) => [
        name,
        median(own.map(({ value }) => value)),
      ]),
    );
    const cells = contenders.map((name) => {
      const value = medians.get(name);
      return value === undefined ? "" : `${figure.format(value)} ${all[0]?.unit}`;
    });
    const others = [...medians].flatMap(([name, value]) => (name === parlor.name || name === floor.name ? [] : value));
    const ratio = Math.min(...others) / (medians.get(parlor.name) ?? Number.NaN);
    const target = all.find((sample) => sample.target)?.target;
    const verdict = target ? `${target}×: ${ratio >= target ? "met" : "**missed**"}` : "";
    // Rounded down, so that a miss never reads as the target.
    return [work, ...cells, Number.isFinite(ratio) ? `${(Math.floor(ratio * 10) / 10).toFixed(1)}×` : "", verdict];
  });
  const head = ["Work", ...contenders, "Against the best other", "Target"];
  const isUsed = (_: unknown, column: number) => rows.some((cells) => cells[column]);
  return [head, head.map(() => "-"), ...rows].map((cells) => `| ${cells.filter(isUsed).join(" | ")} |`).join("\n");
}
