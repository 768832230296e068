import { existsSync, mkdirSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { createSecrets } from "../secrets.ts";
import { MAX_OUTPUT_FOLDER_BYTES } from "./output-file.ts";
import { collectOutput, limitResult, removeOutputs } from "./output-limit.ts";

const call = { id: "7.0", agent: { id: "cone" }, masking: createSecrets().masking };
const LONG = { text: "x\n".repeat(2001) };

test("a result at the limits passes untouched", async () => {
  const { home } = openWorkbench();
  for (const result of [{ text: "x\n".repeat(2000) }, { text: "é".repeat(25_600) }]) {
    expect(await limitResult(result, call, home)).toBe(result);
  }
  expect(existsSync(home.outputs)).toBe(false);
});

test.each([
  ["one line too many", LONG.text],
  ["one byte too many", `${"é".repeat(25_600)}x`],
  ["one huge line", `a${"😀".repeat(250_000)}b`],
  ["many long lines", `${"語".repeat(99)}\n`.repeat(900)],
])("%s is cut from either end to within the limits, and kept whole", async (_, text) => {
  const { home } = openWorkbench();
  const path = join(home.outputs, "cone", "7.0.txt");
  const check = (cut, side) => {
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(50 * 1024);
    expect(cut.split("\n").length).toBeLessThanOrEqual(2000);
    const [shown, note] = cut.split("\n[Output cut");
    expect([shown.length > 1000, shown.isWellFormed(), text.trimEnd()[side](shown)]).toEqual([true, true, true]);
    expect(note).toContain(path);
    expect(readFileSync(path, "utf8") === text).toBe(true);
  };
  check((await limitResult({ text }, call, home)).text, "startsWith");
  const output = collectOutput(call, home);
  for (const piece of text.match(/.{1,7000}/gsu)) output.add(piece);
  check(await output.finish([]), "endsWith");
});

test("the oldest outputs go when the folder is over its size, and all go with their agent", async () => {
  const { home } = openWorkbench();
  const folder = join(home.outputs, "cone");
  mkdirSync(folder, { recursive: true });
  for (const age of [1, 2]) {
    const path = join(folder, `${age}.txt`);
    writeFileSync(path, "");
    truncateSync(path, MAX_OUTPUT_FOLDER_BYTES / 2);
    utimesSync(path, age, age);
  }
  await limitResult(LONG, call, home);
  expect(readdirSync(folder)).toEqual(["2.txt", "7.0.txt"]);
  await removeOutputs(home, "cone");
  expect(existsSync(folder)).toBe(false);
});

test("a result is still cut and returned when its whole cannot be kept", async () => {
  const { home } = openWorkbench();
  writeFileSync(home.outputs, "in the way");
  expect((await limitResult(LONG, call, home)).text).toMatch(/^x\n.*could not be kept/s);
});
