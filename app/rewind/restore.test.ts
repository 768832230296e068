import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { putFiles, treeOf } from "../../e2e/support/trees.ts";
import { openStore } from "../store/store.ts";
import { openContents } from "./journal/contents.ts";
import { restore } from "./restore.ts";

test("a restore that was cut midway is finished, and what the user has changed since is left", async () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "parlor-")));
  const store = openStore({ file: join(top, "db"), onEffectError: expect.fail });
  onTestFinished(() => {
    store.close();
    rmSync(top, { recursive: true });
  });
  const contents = openContents(store, join(top, "packs"));
  using batch = contents.batch();
  const before = `file 644 ${await batch.add(Buffer.from("new"))}`;
  const after = `file 644 ${await batch.add(Buffer.from("old"))}`;
  store.transaction(await batch.seal());

  const folder = join(top, "project");
  putFiles(folder, { done: "old", waiting: "new", torn: "", edited: "user", ".parlor-000000000000.tmp": "ol" });
  mkdirSync(join(folder, "half"), 0o700);
  const steps = [
    ...["done", "waiting", "torn", "edited"].map((name) => ({ path: join(folder, name), before, after })),
    { path: join(folder, "cleared"), before: "folder 755", after },
    { path: join(folder, "half"), before: "absent", after: "folder 755" },
  ];
  expect([...(await restore(contents, steps, true)).keys()]).toEqual([join(folder, "edited")]);
  const old = "file 644 old";
  expect(treeOf(folder)).toEqual({
    done: old,
    waiting: old,
    torn: old,
    cleared: old,
    edited: "file 644 user",
    half: "folder 755",
  });
});
