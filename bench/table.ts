import { median, type Sample } from "./benchmark.ts";
import { parlor } from "./contenders.ts";

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A Markdown table of medians, with how many times better Parlor is than the best of the others. */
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
    const others = [...medians].flatMap(([name, value]) => (name === parlor.name ? [] : value));
    const ratio = Math.min(...others) / (medians.get(parlor.name) ?? Number.NaN);
    return [work, ...cells, Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : ""];
  });
  const head = ["Work", ...contenders, "Against the best other"];
  return [head, head.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
