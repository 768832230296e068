import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines } from "./lines.ts";

test("lines arrive whole wherever the bytes are cut", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "🍦", "\r", "\u2028") });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const seen = [];
    const read = splitLines({ onLine: (text) => seen.push(text) });
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
    for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
    expect(seen).toEqual(lines);
  });
  fc.assert(property, { seed: 1 });
});

test("nothing is read after a line that is too long", () => {
  const seen = [];
  const read = splitLines({ onLine: (text) => seen.push(text), allows: (bytes) => bytes <= 4 });
  for (const chunk of ["four\nfour\nse", "ven", "\nok\n"]) read(Buffer.from(chunk));
  expect(seen).toEqual(["four", "four"]);
});
