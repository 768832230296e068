import { expect, test } from "vitest";
import { takeBack } from "./merge.ts";

test.each([
  ["keeps a change to the next line", "a\nb\n", "A\nb\n", "A\nB\n", "a\nB\n"],
  ["puts deleted lines back where they were", "a\nb\nc\nd\n", "a\nc\nd\n", "0\na\nc\nD\n", "0\na\nb\nc\nD\n"],
  ["takes what the user has taken back already only once", "a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n", "a\nb\nc\nd\n"],
  ["keeps bytes that are not UTF-8", "\xe9\n1\n2\n", "e\n1\n2\n", "e\n1\n\xff\n", "\xe9\n1\n\xff\n"],
  ["refuses a line that both changed", "a\n", "b\n", "c\n", undefined],
  ["refuses lines that the user put among the agent's", "a\n", "a\n1\n2\n", "a\n1\nx\n2\n", undefined],
  ["refuses to join two lines into one", "a", "a\n", "a\nb\n", undefined],
  ["refuses binary files", "a\n\0\nb\n", "A\n\0\nb\n", "A\n\0\nB\n", undefined],
])("a merge %s", async (_, before, after, now, expected) => {
  const merged = await takeBack(...[before, after, now].map((text) => Buffer.from(text, "latin1")));
  expect(merged?.toString("latin1")).toBe(expected);
});
