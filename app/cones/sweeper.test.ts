import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";

test("deleting a cone collects its blobs, but not those that are shared or were just written", async () => {
  const rig = await startRig();
  const { blobs } = rig.parlor().core;
  const pathOf = (blob) => join(rig.home.blobs, blob.slice(0, 2), blob);
  await rig.call("cones.create", { name: "Other", folder: rig.folder });

  async function readImage(background, to) {
    await sharp({ create: { width: 8, height: 8, channels: 3, background } }).toFile(join(rig.folder, "a.png"));
    rig.model.script({ calls: [{ name: "read", input: { path: "a.png" } }] }, { text: "Seen." });
    await rig.ask("Look", { to });
    const { blob } = (await rig.entries(to)).findLast(({ images }) => images).images[0];
    utimesSync(pathOf(blob), 0, 0);
    return blob;
  }
  const own = await readImage("red", "Other");
  await readImage("blue", "Other");
  const shared = await readImage("blue", "cone");
  const fresh = await blobs.put(Buffer.from("about to be named"));

  await rig.call("cones.delete", { to: "Other" });
  expect([own, shared, fresh].map((blob) => existsSync(pathOf(blob)))).toEqual([false, true, true]);
});
