import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { createSecrets } from "../secrets.ts";
import { collectOutput, limitResult } from "./output-limit.ts";

const call = { id: "7.0", tool: "bash", agent: { id: "cone" }, masking: createSecrets().masking };
const LONG = { text: "x\n".repeat(2001) };

test("a result at the limits passes untouched", async () => {
  const { home, slots } = openWorkbench();
  for (const result of [{ text: "x\n".repeat(2000) }, { text: "é".repeat(25_600) }]) {
    expect(await limitResult(result, call, { home, slots })).toBe(result);
  }
  expect(existsSync(home.blobs)).toBe(false);
});

test.each([
  ["one line too many", LONG.text],
  ["one byte too many", `${"é".repeat(25_600)}x`],
  ["one huge line", `a${"😀".repeat(250_000)}b`],
  ["many long lines", `${"語".repeat(99)}\n`.repeat(900)],
])("%s is cut from either end to within the limits, and kept whole", async (_, text) => {
  const { home, slots, store, kept } = openWorkbench();
  const check = async ({ text: cut, commit }, side) => {
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(50 * 1024);
    expect(cut.split("\n").length).toBeLessThanOrEqual(2000);
    const [shown, note] = cut.split("\n[Output cut");
    expect([shown.length > 1000, shown.isWellFormed(), text.trimEnd()[side](shown)]).toEqual([true, true, true]);
    store.transaction(commit);
    expect(
      [await kept(note), readFileSync(/: (\S+\.txt) /.exec(note)[1], "utf8")].map((whole) => whole === text),
    ).toEqual([true, true]);
  };
  await check(await limitResult({ text }, call, { home, slots }), "startsWith");
  const output = collectOutput({ ...call, id: "8.0" }, { home, slots });
  for (const piece of text.match(/.{1,7000}/gsu)) output.add(piece);
  await check(await output.finish([]), "endsWith");
});

test("a result is still cut and returned when its whole cannot be kept", async () => {
  const { home, slots } = openWorkbench();
  writeFileSync(home.outputs, "in the way");
  expect((await limitResult(LONG, call, { home, slots })).text).toMatch(/^x\n.*could not be kept/s);
});
