import * as fc from "fast-check";
import { expect, test } from "vitest";
import { accessAt, inOrder } from "./fence.ts";
import { isInside } from "./paths.ts";

// Names that begin alike, so that `/a` must not be taken to hold `/ab`.
const names = fc.array(fc.constantFrom("a", "ab", "b"), { maxLength: 4 });
const path = fc
  .tuple(names, fc.boolean())
  .map(([names, slashed]) => `/${[...names, ...(slashed ? [""] : [])].join("/")}`);
const rule = fc.record({ path, access: fc.constantFrom("read", "write", "guarded", "none", "secret") });

test("the innermost rule over a path decides, the most closed among equals, and nothing opens a secret", () => {
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 12 }).map(inOrder), path, (rules, wanted) => {
      const over = rules.filter(({ path }) => isInside(path, wanted)).map(({ access }) => access);
      expect(accessAt(rules, wanted)).toBe(over.includes("secret") ? "secret" : (over.at(-1) ?? "none"));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("rules that have been consulted cannot be added to unnoticed", () => {
  const rules = [{ path: "/", access: "read" }];
  expect(accessAt(rules, "/a")).toBe("read");
  expect(() => rules.push({ path: "/a", access: "secret" })).toThrow(TypeError);
});
