import { expect, test } from "vitest";
import { keepRecent } from "./keep-recent.ts";

test("what is set again outlasts what was set after it first was", () => {
  const kept = new Map();
  for (const key of "abac") keepRecent(kept, 2, key, key);
  expect([...kept.keys()]).toEqual(["a", "c"]);
});
