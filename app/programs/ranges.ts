export type Range = [first: number, last: number];

/** `1-5, 9, 20-`. Nothing, if it is not such a list. */
export function readRanges(written: string): Range[] | undefined {
  const ranges = written.split(",").map((part): Range => {
    const [, first, dash, last] = /^(\d+)\s*(?:([-–])\s*(\d*))?$/.exec(part.trim()) ?? [];
    return [Number(first), dash ? Number(last || Infinity) : Number(first)];
  });
  return ranges.every(([first, last]) => first >= 1 && last >= first) ? ranges : undefined;
}

/** The reverse, for numbers in rising order. */
export function writeRanges(numbers: number[]): string {
  const ranges: Range[] = [];
  for (const number of numbers) {
    const open = ranges.at(-1);
    if (open && number <= open[1] + 1) open[1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
}
