import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { installAndChat } from "./installed.ts";
import { builtFiles, TEST_CODE } from "./shipped.ts";
import { copyWorkTree, lendPackages, runAsUser } from "./work-tree.ts";

test.skip(process.platform === "win32", "It starts npm and the commands without a shell.");

test("`npm pack` builds a tarball that installs on the system's Node, where parlor and agent chat", async ({
  scratch,
}) => {
  test.slow();
  const source = join(scratch, "source");
  await copyWorkTree(source);
  await lendPackages(source);
  await runAsUser(source, "npm", "run", "prepare");
  expect(existsSync(join(source, "dist")), "an install in a checkout builds nothing").toBe(false);

  const [{ filename, files }] = JSON.parse(
    await runAsUser(source, "npm", "pack", "--json", "--pack-destination", scratch),
  );
  const packed = files.map(({ path }) => path);
  expect(builtFiles(join(source, "dist")).filter((path) => !packed.includes(path))).toEqual([]);
  expect(packed.filter((path) => TEST_CODE.test(path))).toEqual([]);

  await rm(source, { recursive: true });
  await installAndChat(scratch, `./${filename}`);
});
