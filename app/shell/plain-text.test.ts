import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "./plain-text.ts";
import { splitReports } from "./reports.ts";

const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

function feed(bytes, sizes, write) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    write(bytes.subarray(at, end));
    at = end;
  }
}

test("text is the same wherever its chunks are cut", () => {
  const pieces = fc.constantFrom(
    ["a", "a"],
    ["é😀", "é😀"],
    ["\r\n", "\n"],
    ["\rb", "\nb"],
    ["\x1b[38;5;1m", ""],
    ["\x1b]0;title\x07", ""],
    ["\x1b]8;;http://x\x1b\\", ""],
    ["\x1b(B", ""],
    ["\0\x07", ""],
  );
  const property = fc.property(fc.array(pieces), cuts, (pairs, sizes) => {
    const parts = [];
    const text = plainText((part) => parts.push(part));
    feed(Buffer.from(pairs.map(([raw]) => raw).join("")), sizes, text.write);
    text.end();
    expect(parts.join("")).toBe(pairs.map(([, plain]) => plain).join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a report is found wherever chunks are cut, after all the output before it", () => {
  const output = fc.array(fc.constantFrom("a", "\n", "\0", "\0ma", "mark")).map((parts) => parts.join(""));
  const property = fc.property(output, cuts, (text, sizes) => {
    let seen = "";
    const note = (value) => {
      seen += value;
    };
    feed(Buffer.from(`\0mark 4321\n${text}\0mark 7\n`), sizes, splitReports("mark", note, note));
    expect(seen).toBe(`4321${text}7`);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
