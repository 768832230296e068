import { expect, onTestFinished, test, vi } from "vitest";
import { globTest } from "./globs.ts";

function search(glob, names, msPerName) {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += msPerName));
  onTestFinished(() => clock.mockRestore());
  return Array(names).fill("src/b.ts").filter(globTest(glob));
}

test.each(["**/*.ts", "**/*r*c*/*.(ts|js)"])("slow names share one time limit under %s", (glob) => {
  expect(search(glob, 3, 300)).toHaveLength(3);
  expect(() => search(glob, 4, 300)).toThrow("too long to match");
});

test("quick names are never refused, however long they take together", () => {
  expect(search("**/*.ts", 20_000, 0.09)).toHaveLength(20_000);
});

test("a name that would take for ever is refused, and the glob still serves for others", () => {
  const matches = globTest(`${"*a".repeat(12)}b`);
  expect(() => matches("a".repeat(200))).toThrow("too long to match");
  expect([matches(`${"a".repeat(12)}b`), matches("b")]).toEqual([true, false]);
});
