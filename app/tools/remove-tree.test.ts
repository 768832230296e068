import { existsSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { putFiles } from "../../e2e/support/trees.ts";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { removeTree } from "./remove-tree.ts";

test.runIf(process.platform === "linux")("a folder swapped for a link while it is emptied leads nowhere", async () => {
  const { root, folder, at } = openWorkbench();
  const levels = Object.fromEntries(Array.from({ length: 30 }, (_, depth) => [`${"d/".repeat(depth)}file`, ""]));
  const [inside, outside] = [at("sub"), join(root, "decoy")];
  for (const top of [inside, outside]) putFiles(top, levels);
  const count = (top) => readdirSync(top, { recursive: true }).length;
  const whole = count(outside);

  const removing = removeTree(folder);
  while (Object.keys(levels).every((file) => existsSync(join(inside, file)))) await nextTick();
  renameSync(inside, at("moved"));
  symlinkSync(outside, inside);
  await removing;
  expect([count(outside), existsSync(folder)]).toEqual([whole, false]);
});
