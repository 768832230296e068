import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/folders.ts";
import type { Workspace } from "./workspace.ts";

const CUT_CHARS = 2_048;

export const contentOf = (n: number) =>
  `File ${n}\n${"A line of fifty characters, as in a source file..\n".repeat(40)}`;

/** Different files of 2 KB, a hundred to a folder. */
export function makeTree({ user }: Workspace, files: number): string {
  const folder = join(user, "tree");
  for (let n = 0; n < files; n++) {
    if (n % 100 === 0) mkdirSync(join(folder, String(n / 100)), { recursive: true });
    writeFileSync(join(folder, `${Math.floor(n / 100)}/${n}.txt`), contentOf(n));
  }
  // No contender should pay for flushing the files that it was given.
  execFileSync("sync");
  return folder;
}

/** Cuts of Parlor's own source, 2 KB each, which have the variety of real text. */
export function sourceCuts(): (n: number) => string {
  const source = globSync(join(ROOT, "{app,renderer}/**/*.{ts,tsx}"), { exclude: ["**/*.test.*"] })
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  return (n) => {
    const start = (n * 7_919) % (source.length - CUT_CHARS);
    return source.slice(start, start + CUT_CHARS).toWellFormed();
  };
}

/** A megabyte of 64-byte lines. */
export function megabyteOfLog(index: number): string {
  const lines = Array.from({ length: 16_384 }, (_, line) => {
    const said =
      line === 77 ? "INFO a walrus came" : `${line % 8 ? "INFO" : "ERROR"} request ${line * 31 + index} ended`;
    return `${`2027-01-04T10:00:00 ${said} after ${line % 997} ms`.padEnd(63)}\n`;
  });
  return lines.join("");
}
