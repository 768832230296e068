import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { putFiles } from "../../e2e/support/trees.ts";
import { backUp } from "./backup.ts";
import * as listing from "./home-files.ts";

test("a folder that becomes a link between its listing and its reading brings no secret into a backup", async () => {
  const { user, home } = await startRig();
  const swapped = join(home.root, "shared/keys");
  putFiles(user, { ".ssh/id": "decoy-key" });
  putFiles(swapped, { id: "harmless" });
  vi.spyOn(listing, "homeFiles").mockImplementationOnce(async function* () {
    rmSync(swapped, { recursive: true });
    symlinkSync(join(user, ".ssh"), swapped);
    yield { path: join(swapped, "id"), type: "file" };
  });
  const file = join(user, "backup.tgz");
  await backUp({ home, file, withKeys: false, signal: new AbortController().signal });
  expect(gunzipSync(readFileSync(file)).includes("decoy-key")).toBe(false);
});
