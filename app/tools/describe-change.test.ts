import { applyPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeChange } from "./describe-change.ts";

const describe = (before, after) => describeChange("a", Buffer.from(before), Buffer.from(after));
const lines = (count, word) => Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

test("the patch turns the old text into the new, and the counts are its own", async () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "\n", "c"), { maxLength: 12 }).map((parts) => parts.join(""));
  const property = fc.asyncProperty(text, text, text, text, async (start, old, next, end) => {
    const { patch, added, removed } = await describe(start + old + end, start + next + end);
    expect(applyPatch(start + old + end, patch)).toBe(start + next + end);
    expect([added, removed]).toEqual([/^\+/gm, /^-/gm].map((sign) => patch.match(sign)?.length ?? 0));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("small changes far apart in a huge file are small hunks with true line numbers", async () => {
  const before = lines(300_000, "line");
  const after = before.replace("line 10\n", "ten\n10\n").replace("line 299990\n", "");
  const detail = await describe(before, after);
  expect(detail.patch.match(/^@@ -\d+,\d+ \+\d+/gm)).toEqual(["@@ -7,7 +7", "@@ -299987,7 +299988"]);
  expect(applyPatch(before, detail.patch) === after).toBe(true);
});

test.each([8000, 300_000])("%d wholly different lines are counted, and their patch is cut", async (count) => {
  const detail = await describe(lines(count, "old"), lines(count, "new"));
  expect(detail).toMatchObject({ added: count, removed: count, cut: true });
  expect(detail.patch.length).toBeLessThanOrEqual(50 * 1024);
});
