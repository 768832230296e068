import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { startSlotRig } from "../../e2e/support/slots.ts";
import { MAX_OUTPUTS, MAX_STORED_BYTES } from "./slot-rows.ts";

test("past the caps the oldest slots go, output before input, and their content with them", async () => {
  const rig = await startSlotRig();
  const { core, slots } = rig.parlor();
  async function keep(name, kind, bytes) {
    const content = { ...(await slots.write(name)), bytes };
    utimesSync(core.blobs.pathOf(content.blob), 1, 1);
    core.store.transaction(() => slots.keep("cone", { name, source: "a test", kind, content }));
    return slots.list("cone").map((slot) => slot.name);
  }
  await keep("a", "input", MAX_STORED_BYTES / 4);
  for (const name of ["x", "y"]) await keep(name, "output", MAX_OUTPUTS.bytes / 2);
  expect(await keep("z", "output", 1)).toEqual(["z", "y", "a"]);
  for (const name of ["b", "c"]) await keep(name, "input", MAX_STORED_BYTES / 4);
  expect(await keep("d", "input", MAX_STORED_BYTES / 4 - 1)).toEqual(["d", "c", "b", "z", "a"]);
  expect(await keep("e", "input", 2)).toEqual(["e", "d", "c", "b"]);
  await expect.poll(rig.blobFiles).toHaveLength(4);
});

test("a rewind brings back the slot of before, an undo the later one, and a branch takes along what it had", async () => {
  const rig = await startSlotRig({ old: "old", new: "new" });
  const { slots } = rig.parlor();
  const sources = (agent = "cone") => slots.list(agent).map(({ source }) => source);
  await rig.use("env_load", { path: "old", name: "data" });
  expect(await rig.use("env_load", { path: "new", name: "data" })).toContain("replaces the earlier slot");
  await rig.call("rewind.apply", { confirmed: true });
  expect(sources()).toEqual(["old"]);
  await rig.call("rewind.undo", {});
  expect(sources()).toEqual(["new"]);
  const entry = (await rig.entries()).findLast(({ kind }) => kind === "user").id;
  const { cone } = await rig.call("rewind.branch", { entry });
  await rig.call("rewind.apply", { to: "cone", turns: 2, confirmed: true });
  expect([sources(), sources(cone.id)]).toEqual([[], ["old"]]);
  expect(await rig.use("env_read", { slot: "data", maxChars: 9 }, cone.id)).toMatch(/^old\n/);
});
