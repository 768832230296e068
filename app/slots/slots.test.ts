import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { pieceOf } from "./slot.ts";
import { openWriter } from "./writer.ts";

const { signal } = new AbortController();

async function open() {
  const { slots, core } = (await startRig()).parlor();
  const keep = (name, content) => core.store.transaction(() => slots.keep("cone", { name, source: "a test", content }));
  async function slotOf(files) {
    await using writer = openWriter(core);
    for (const [file, text] of Object.entries(files)) {
      await writer.beginFile(file);
      await writer.write(text);
    }
    return keep("files", await writer.finish());
  }
  return { slots, core, keep, slotOf };
}

test("pieces cover every file exactly, end at lines where they can, and never split a character", async () => {
  const { slots, slotOf } = await open();
  const text = fc.array(fc.constantFrom("a", "word ", "é", "語", "😀", "\n", "\n"), { maxLength: 120, size: "max" });
  const files = fc.array(
    text.map((parts) => `${parts.join("")}\n`),
    { minLength: 1, maxLength: 3 },
  );
  const property = fc.asyncProperty(
    files,
    fc.integer({ min: 4, max: 60 }),
    fc.nat(40),
    async (texts, maxBytes, overlapBytes) => {
      const slot = await slotOf({ ...texts });
      const pieces = await Array.fromAsync(slots.chunks(slot, { maxBytes, overlapBytes, signal }));
      for (const member of slot.members) {
        const whole = Buffer.from(texts[member.file]);
        const lineAt = (offset) => whole.toString("latin1", 0, offset - member.start).split("\n").length;
        let covered = member.start;
        for (const { start, end, firstLine, lastLine } of pieces.filter(({ file }) => file === member.file)) {
          const said = whole.toString("utf8", start - member.start, end - member.start);
          expect(said).not.toContain("\uFFFD");
          expect(said.endsWith("\n") || !said.includes("\n")).toBe(true);
          expect([start <= covered, covered - start <= overlapBytes, end > covered]).toEqual([true, true, true]);
          expect(end - start).toBeLessThanOrEqual(maxBytes);
          expect([firstLine, lastLine]).toEqual([lineAt(start), lineAt(end - 1)]);
          covered = end;
        }
        expect(covered).toBe(member.end);
      }
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 40 });
});

test("a match names its file and line, and the total is exact past what is listed", async () => {
  const { slots, slotOf } = await open();
  const slot = await slotOf({ a: "one\r\nhit é", empty: "", b: "hit\n".repeat(5000) });
  const { matches, total, exact } = await slots.grep(slot, { pattern: "^hit", limit: 2, signal });
  expect([total, exact]).toEqual([5001, true]);
  expect(matches).toMatchObject([
    { file: "a", firstLine: 2, text: "hit é" },
    { file: "b", firstLine: 1, text: "hit" },
  ]);
  expect(await slots.read(slot, matches[0])).toBe("hit é\n");
});

test("of a very long line, a match shows its beginning and what is around the match", async () => {
  const { slots, keep } = await open();
  const slot = keep("long", await slots.write(`12:00 ${"語".repeat(500_000)}needle${"é".repeat(500_000)}\nneedle`));
  const { matches } = await slots.grep(slot, { pattern: "(?i)NEEDLE|nothing", limit: 5, signal });
  expect(matches.map(({ text }) => text)).toEqual([expect.stringMatching(/^12:00 語+…語+needleé+…$/), "needle"]);
  expect(await slots.read(slot, matches[0])).toMatch(/^語+needleé+$/);
});

test("a piece that is given away keeps its line numbers, and shows nothing of the rest", async () => {
  const { slots, core, slotOf } = await open();
  const slot = await slotOf({ a: "x1\n", b: "x2\nx3\nx4\nx5\nx6\n" });
  const pieces = await Array.fromAsync(slots.chunks(slot, { maxBytes: 6, signal }));
  core.store.transaction(() => slots.give("cone", "part", slot, pieces[2]));
  const part = await slots.find("cone", "part");
  expect(part.blob).toBe(slot.blob);
  expect(await slots.read(part, { start: 0, end: 99 })).toBe("x4\nx5\n");
  expect(pieceOf(part, part.members[0])).toMatchObject({ file: "b", firstLine: 3, lastLine: 4 });
  const { matches } = await slots.grep(part, { pattern: "x[^4]", limit: 9, signal });
  expect(matches).toMatchObject([{ file: "b", firstLine: 4, text: "x5" }]);
  await expect(slots.find("cone", "prat")).rejects.toThrow("The slots are: part, files, transcript.");
});
