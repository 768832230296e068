import * as fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { finishedBlocksOf, isQuickToParse, streamingBlocksOf } from "./blocks.ts";

const html = (text) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)).replaceAll("\n", "");

const PROSE = [
  "A line\nand its next",
  "# Title",
  "- a\n- b",
  "1. one",
  "2. two\n\n   more of two",
  "> quote",
  "| a | b |\n|-|-|\n| 1 | 2 |",
  "- item\n\n  ```\n  x\n\n  y\n  ```",
  "---",
];
const documents = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((chosen) => chosen.join("\n\n"));

test("blocks drawn one by one look like the whole text drawn at once", () => {
  fc.assert(
    fc.property(documents(PROSE), (text) => {
      expect(
        finishedBlocksOf(text)
          .map((block) => html(block.text))
          .join(""),
      ).toBe(html(text));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a stream gives the same blocks wherever its deltas were cut", () => {
  fc.assert(
    fc.property(
      documents([...PROSE, "```js\na\n\nb\n```", "~~~\n```\n~~~", "```not` a fence"]),
      fc.integer({ min: 1, max: 9 }),
      (text, step) => {
        for (let end = step; end < text.length + step; end += step)
          expect(streamingBlocksOf(text.slice(0, end))).toEqual(finishedBlocksOf(text.slice(0, end)));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("a delta leaves the earlier blocks untouched", () => {
  const [first] = streamingBlocksOf("One\n\nTwo\n\nThree");
  expect(streamingBlocksOf("One\n\nTwo\n\nThree and more")[0]).toBe(first);
});

test("fenced code is read with CRLF, with a shorter fence inside, and before it is closed", () => {
  const code = (text) => finishedBlocksOf(text).map(({ language, text }) => [language, text]);
  expect(code("```js title\r\na\r\n```\r\nAfter")).toEqual([
    ["js", "a"],
    [undefined, "After"],
  ]);
  expect(code("````md\n```\nx\n```\n````")).toEqual([["md", "```\nx\n```"]]);
  expect(code("```py\nprint(1)\n``")).toEqual([["py", "print(1)"]]);
});

test("an endless list or table is cut into bounded blocks, and each part of a table has its head", () => {
  const list = finishedBlocksOf("- an item\n".repeat(5000));
  const table = finishedBlocksOf(`| a | b |\n|-|-|\n${"| 1 | 2 |\n".repeat(5000)}`);
  expect(Math.max(...[...list, ...table].map((block) => block.text.length))).toBeLessThan(3100);
  expect(new Set(table.slice(1).map((block) => block.tableHead))).toEqual(new Set(["| a | b |\n|-|-|\n"]));
});

test("a text with reference links stays whole, so that they resolve", () => {
  expect(finishedBlocksOf("See [the docs][1].\n\n[1]: https://example.com")).toHaveLength(1);
});

test("what a model stuck in a loop writes is not parsed, and a long nested list is", () => {
  for (const loop of ["- ".repeat(100), ">".repeat(100), "1. > ".repeat(50), "[a](".repeat(2000)])
    expect(isQuickToParse(`Text\n${loop}`)).toBe(false);
  for (const marks of ["*a_", "a*", "[", "]", "~~a", "<!--", "\\("])
    expect(isQuickToParse(`${marks.repeat(1000)}\n`.repeat(3))).toBe(false);
  expect(isQuickToParse("- **A** `b` [c](d)\n".repeat(140))).toBe(true);
  expect(isQuickToParse("> - one\n>   1. two\n".repeat(500))).toBe(true);
});
