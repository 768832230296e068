import { readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { putFiles } from "../../e2e/support/trees.ts";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { openFile } from "./file-access.ts";

/** A folder `docs`, and a way to put a link to a decoy store in its place. */
function swappable() {
  const bench = openWorkbench();
  const store = join(bench.root, ".ssh");
  putFiles(bench.root, { ".ssh/id": "decoy", "work/docs/id": "plain" });
  function swap() {
    renameSync(bench.at("docs"), bench.at("old"));
    symlinkSync(store, bench.at("docs"));
  }
  return { ...bench, store, swap };
}

test("a link swapped in after a path was checked is not read through", () => {
  const { at, swap, sight } = swappable();
  const place = { path: at("docs/id"), shown: "docs/id" };
  swap();
  expect(() => openFile(place, sight())).toThrow(/link/);
});

test.each(["docs/new", "docs/deep/new"])(
  "a link swapped in just before %s is written leads to no change",
  async (path) => {
    const { use, swap, store } = swappable();
    expect((await use("write", { path, content: "x" }, { onBegin: swap })).status).toBe("error");
    expect(readdirSync(store)).toEqual(["id"]);
  },
);
