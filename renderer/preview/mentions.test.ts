import { expect, test } from "vitest";
import { MENTIONS, readMention } from "./mentions.ts";

test("paths are picked out of a sentence with their lines, and without its punctuation", () => {
  const sentence = "See src/a.ts:12:5, (~/é.md#L3-L9) and ../lib/. Then .env. Not 3.14, a / b or //host/x.";
  expect(sentence.match(MENTIONS).flatMap((word) => readMention(word) ?? [])).toEqual([
    { path: "src/a.ts", line: 12 },
    { path: "~/é.md", line: 3 },
    { path: "../lib/" },
    { path: ".env" },
  ]);
});
