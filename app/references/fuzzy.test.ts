import { expect, test } from "vitest";
import { score } from "./fuzzy.ts";

const PATHS = [
  "docs/window.md",
  "renderer/composer/",
  "renderer/composer/composer.tsx",
  "renderer/composer/draft.ts",
  "renderer/composer/drafts.test.ts",
  "app/contract/draft.ts",
  "app/tools/ripgrep.ts",
  "app/engine/window.ts",
  "app/memory/window-guard.ts",
  "app/policy/while-unchanged.ts",
];

function ranked(query: string): string[] {
  const scored = PATHS.map((path) => ({ path, fit: score(path, query.split(" ")) }));
  return scored
    .filter(({ fit }) => fit !== undefined)
    .sort((a, b) => b.fit - a.fit)
    .map(({ path }) => path);
}

test.each([
  ["window", "docs/window.md"],
  ["guard", "app/memory/window-guard.ts"],
  ["wg", "app/memory/window-guard.ts"],
  ["engwin", "app/engine/window.ts"],
  ["composer/draft", "renderer/composer/draft.ts"],
  ["draft contract", "app/contract/draft.ts"],
])("%s finds %s first", (query, path) => {
  expect(ranked(query)[0]).toBe(path);
});

test("a folder comes before what it holds, and letters out of order match nothing", () => {
  expect(ranked("renderer/composer/").slice(0, 2)).toEqual(["renderer/composer/", "renderer/composer/draft.ts"]);
  expect(ranked("pergpir")).toEqual([]);
});
