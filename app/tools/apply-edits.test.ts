import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "./apply-edits.ts";

const apply = (content, ...pairs) =>
  applyEdits(
    Buffer.from(content),
    pairs.map(([oldText, newText]) => ({ oldText, newText })),
  );

test.each([
  ["replacement patterns stay text", "a b", ["a", "$& $1 $$"], "$& $1 $$ b"],
  ["LF matches CRLF, and new lines get CRLF", "a\r\nb\r\nc", ["a\nb", "a\nx\ny\nb"], "a\r\nx\r\ny\r\nb\r\nc"],
  ["CRLF matches LF", "a\nb\n", ["a\r\nb", "x\r\ny"], "x\ny\n"],
  ["a match may start at a line's end", "a\r\nb\r\n", ["\nb", ""], "a\r\n"],
  ["an unended last line follows the line above", "a\r\nb", ["b", "b\nc"], "a\r\nb\r\nc"],
  ["kept lines keep their own endings", "a\r\nb\nc\r\nd\n", ["a\nb\nc\n", "b\nc\n"], "b\nc\r\nd\n"],
  ["a byte order mark stays", "\uFEFFé", ["é", "😀"], "\uFEFF😀"],
])("%s", (_, before, pair, after) => {
  expect(apply(before, pair).toString()).toBe(after);
});

test("edits match the original file, in any order, and may touch", () => {
  expect(apply("ab", ["b", "a"], ["a", "b"]).toString()).toBe("ba");
});

test("UTF-16 stays UTF-16, in either byte order", () => {
  const little = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  for (const encode of [little, (text) => little(text).swap16()]) {
    expect(apply(encode("é\r\n\ud800"), ["é\n", "😀\n\n"])).toEqual(encode("😀\r\n\r\n\ud800"));
  }
});

test("every problem is reported at once, with the way to correct it", () => {
  const pairs = [
    ["aa", ""],
    ["one\n  two", ""],
    ["one", ""],
    ["ne", ""],
  ];
  expect(() => apply("aaa\none\n\ttwo\naa", ...pairs)).toThrow(
    /edits\[0\].*3 places \(line 1, 4\).*\n.*edits\[1\].*not found.*line 2.*\n.*edits\[2\] and edits\[3\] overlap/,
  );
});

test("no byte outside a match changes, valid or not", () => {
  const bytes = fc.array(fc.constantFrom(10, 13, 32, 0x80, 0xc3, 0xe9, 0xf0)).map((list) => Buffer.from(list));
  const property = fc.property(bytes, bytes, bytes, (a, b, c) => {
    const join = (x, y) => Buffer.concat([a, Buffer.from(x), b, Buffer.from(y), c]);
    expect(apply(join("<é>", "<y>"), ["<y>", ""], ["<é>", "😀"])).toEqual(join("😀", ""));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
