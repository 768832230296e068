import * as fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { finishedBlocksOf, streamingBlocksOf } from "./blocks.ts";
import { FOOTNOTES } from "./footnotes.ts";
import { isQuickToParse } from "./quick-to-parse.ts";

const html = (text) =>
  renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [remarkGfm], remarkRehypeOptions: FOOTNOTES }, text),
  ).replaceAll("\n", "");

const drawn = (blocks) => blocks.map(({ lead = "", text }) => html(lead + text)).join("");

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
    fc.property(
      documents([...PROSE, "See [the docs][A] and[^n].", "[a]: https://example.com 'Docs'", "[^n]: A note."]),
      (text) => {
        expect(drawn(finishedBlocksOf(text))).toBe(html(text));
      },
    ),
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
  const head = "| a | b |\n|-|-|\n";
  const texts = ["- an item\n".repeat(5000), `### Sizes\nIn litres:\n${head}${"| 1 | 2 |\n".repeat(5000)}`];
  for (const [blocksOf, most] of [
    [streamingBlocksOf, 3100],
    [finishedBlocksOf, 16_001],
  ]) {
    const [list, table] = texts.map(blocksOf);
    expect(Math.max(...[...list, ...table].map((block) => block.text.length))).toBeLessThan(most);
    expect(new Set(table.slice(1).map((block) => block.lead))).toEqual(new Set([head]));
  }
});

test.each([
  ["table", `| a | b |\n|-|-|\n${"| **1** | **2** |\n".repeat(400)}`],
  ["numbered list", "1. **[a_b](c)**\n".repeat(400)],
  ["nested list", `- src\n${"  - `some_file.ts`, which does one thing well\n".repeat(600)}`],
  ["item with code", `1. Save this:\n   \`\`\`\n${"   row[0] = some_value * other_value + 1;\n".repeat(600)}   \`\`\``],
])("a long %s is parsed while it streams, and is whole once finished", (_, text) => {
  expect(streamingBlocksOf(text.slice(0, 15_000)).filter((block) => !isQuickToParse(block.text, true))).toEqual([]);
  expect(finishedBlocksOf(text).map((block) => isQuickToParse(block.text))).toEqual([true]);
});

test("reference links and footnotes reach across blocks, and a fenced block between stays its own", () => {
  const blocks = finishedBlocksOf("See [it][1][^a].\n\n```dip\n<p>\n```\n\n[1]: https://example.com\n\n[^a]: A note.");
  expect(blocks[1]).toMatchObject({ language: "dip", text: "<p>" });
  expect(drawn(blocks.toSpliced(1, 1))).toBe(
    '<p>See <a href="https://example.com">it</a><sup>a</sup>.</p><p><sup>a </sup>A note.</p>',
  );
});

test("what a model stuck in a loop writes is not parsed, and a long nested list is", () => {
  for (const loop of ["- ".repeat(100), ">".repeat(100), "1. > ".repeat(50), "[a](".repeat(2000)])
    expect(isQuickToParse(`Text\n${loop}`)).toBe(false);
  for (const marks of ["*a_", "a*", "[", "]", "~~a", "<!--", "\\("])
    expect(isQuickToParse(`${marks.repeat(1000)}\n`.repeat(3))).toBe(false);
  expect(isQuickToParse(`| ${"*a_".repeat(200)}\n`.repeat(11))).toBe(false);
  expect(isQuickToParse("- **A** `b` [c](d)\n".repeat(140))).toBe(true);
  expect(isQuickToParse("> - one\n>   1. two\n".repeat(500))).toBe(true);
});
