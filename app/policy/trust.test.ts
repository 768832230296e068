import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";

test("trust is for one real folder, lasts across a restart, and can be taken back even when the folder is gone", async () => {
  const rig = await startRig();
  const [cloned, link] = [join(rig.folder, "cloned"), join(rig.user, "link")];
  for (const folder of [rig.folder, cloned]) mkdirSync(join(folder, ".pi"), { recursive: true });
  symlinkSync(rig.folder, link);
  const inspect = (to?) => rig.call("trust.inspect", { to });
  expect(await inspect()).toEqual({ folder: rig.folder, trusted: false, found: [".pi"] });

  await rig.call("trust.set", { folder: link, trusted: true });
  await rig.restart();
  await rig.call("cones.create", { name: "Cloned", folder: cloned });
  expect([await inspect("cone"), await inspect("Cloned")]).toMatchObject([{ trusted: true }, { trusted: false }]);

  rmSync(rig.folder, { recursive: true });
  await rig.call("trust.set", { folder: rig.folder, trusted: false });
  expect((await rig.call("host.open", {})).trust).toEqual([{ folder: rig.folder, trusted: false }]);
  await expect(rig.call("trust.set", { folder: rig.folder, trusted: true })).rejects.toThrow(rig.folder);
});
