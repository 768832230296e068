import { expect, test } from "vitest";
import { withoutMaths } from "./maths.ts";

const found = (text) => withoutMaths(text).formulas.map(({ tex, displayed }) => (displayed ? [tex.trim()] : tex));

test.each([
  "It costs $5 and $10, or $5-$10, or US$5 to 10$.",
  "Between $5,000 and **$6,000**, or ($5) and ($6).",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
  "Set $HOME/$USER, $A:${B} and $a$(b).",
  "`$a$` and ``$b ` c$`` and \\$d$",
  "See \\[1\\] and [this](http://a.example/$b$) or https://a.example/$c$",
  "| Luigi | $$ |\n| Mario | $$ |\n| Peach | $$$ |",
  "- Luigi: $$\n- Mario: $$\n\nFrom $$ to $$$, or $$$ - $$$$.",
  "$$\nhalf streamed",
  "$$ one\n\nand two $$",
])("money, variables, code and what is unfinished are not maths: %s", (text) => {
  expect(withoutMaths(text)).toEqual({ text, formulas: [] });
});

test("each way that models write maths is found, beside money and inside a quote", () => {
  expect(found("For $5, $a_1 * b_2$ and \\(|x|\\), $2$.")).toEqual(["a_1 * b_2", "|x|", "2"]);
  expect(found("$$\na\n- b\n$$\n\\[\r\nc\r\n\\]\r\n> $$\n> d\n> $$")).toEqual([["a\n- b"], ["c"], ["d"]]);
  expect(found("So: $$\na\n$$ and $$\\b\nc$$, $$ |d| $$\n- $$e\nf$$")).toEqual([["a"], ["\\b\nc"], ["|d|"], ["e\nf"]]);
});
