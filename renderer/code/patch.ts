export interface DiffLine {
  sign: "+" | "-" | " ";
  text: string;
  /** Line numbers in the old and the new file; null where the line is not in it. */
  before: number | null;
  after: number | null;
}

/** Reads unified hunks into their lines. */
export function readPatch(patch: string): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  let before = 0;
  let after = 0;
  for (const line of patch.split(/\r?\n/)) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const sign = line[0];
    if (header) {
      hunks.push([]);
      [before, after] = [Number(header[1]), Number(header[2])];
    } else if (sign === "+" || sign === "-" || sign === " ") {
      hunks.at(-1)?.push({
        sign,
        text: line.slice(1),
        before: sign === "+" ? null : before++,
        after: sign === "-" ? null : after++,
      });
    }
  }
  return hunks;
}
