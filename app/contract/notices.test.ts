import { expect, test } from "vitest";
import { unmarked } from "./notices.ts";

test.each([
  ["**Done.** See `a.ts`, *now*", "Done. See a.ts, now"],
  ["Intro\n## Found\n> a [link](https://example.com) and ~~more~~", "Intro\nFound\na link and more"],
  ["**Cut before its en", "Cut before its en"],
  ["Lint src/**/*.ts and **/*.md, 2 ** 3 times", "Lint src/**/*.ts and **/*.md, 2 ** 3 times"],
])("%j reads as %j in a plain line", (markdown, plain) => {
  expect(unmarked(markdown)).toBe(plain);
});
