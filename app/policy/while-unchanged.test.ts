import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { whileUnchanged } from "./while-unchanged.ts";

test.for([
  ["a file is rewritten", ({ put }) => put("file", "other")],
  ["an absent path is made", ({ put }) => put("deep/absent/below", "")],
  ["a listed folder gains an entry", ({ put }) => put("listed/new", "")],
  ["a dangling link comes to lead somewhere", ({ put }) => put("away/target", "")],
  [
    "a folder is replaced",
    ({ at }) => {
      renameSync(at("folder"), at("old"));
      mkdirSync(at("folder"));
    },
  ],
  [
    "a link in the middle of a chain is repointed",
    ({ at }) => {
      rmSync(at("middle"));
      symlinkSync("listed", at("middle"));
    },
  ],
])("a result is kept until %s", async ([, change]) => {
  const bench = openWorkbench();
  const { at, put } = bench;
  for (const path of ["file", "deep/a", "listed/a", "folder/a", "away/a"]) put(path, "");
  for (const [name, target] of Object.entries({ link: "middle", middle: "folder", dangling: "away/target" })) {
    symlinkSync(target, at(name));
  }
  const keep = whileUnchanged();
  const get = () =>
    keep("", (look) => {
      look.into(at("listed"));
      for (const path of ["file", "folder", "deep/absent/below", "link", "dangling"]) look.at(at(path));
      return {};
    });
  await vi.waitFor(() => expect(get()).toBe(get()), 30_000);
  const kept = get();
  put("unrelated", "");
  expect(get()).toBe(kept);
  change(bench);
  expect(get()).not.toBe(kept);
});
