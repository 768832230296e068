import { randomBytes } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startProject } from "../../../e2e/support/rewinding.ts";
import { openBlobs } from "../../store/blobs.ts";

const KB = 1024;
const DAY_MS = 86_400_000;
const settings = { journal: { maxMegabytes: 1 } };
const scramble = (name) => `head -c ${100 * KB} /dev/urandom > ${name}`;

test("past its cap the journal forgets the oldest changes, says so, and keeps what is still needed", async () => {
  const rig = await startProject({ untouched: randomBytes(KB), f: "first" }, { settings });
  const image = await openBlobs(rig.home.blobs).put(Buffer.from("first"));
  for (let turn = 0; turn < 14; turn++) await rig.turn(scramble("f"));
  const before = rig.tree();
  await rig.turn(scramble("f"));
  expect((await rig.call("journal.usage", {})).bytes).toBeLessThanOrEqual(1024 * KB);

  expect((await rig.call("rewind.preview", { turns: 15 })).gaps).toEqual([
    expect.stringContaining("no longer reaches"),
  ]);
  await rig.turn("rm untouched");
  await rig.call("rewind.apply", { turns: 2 });
  expect(rig.tree()).toEqual(before);
  expect((await rig.call("blobs.read", { blob: image })).base64).toBe(btoa("first"));
});

test("changes and indexes that are older than the limit are dropped, and the folder is indexed again", async () => {
  const rig = await startProject({ f: randomBytes(100 * KB) });
  await rig.turn(scramble("f"));
  expect((await rig.call("journal.usage", {})).bytes).toBe(200 * KB);
  await rig.restart(() => rig.clock.advance(31 * DAY_MS));
  expect((await rig.call("journal.usage", {})).bytes).toBe(0);

  const before = rig.tree();
  await rig.turn("rm f");
  await rig.call("rewind.apply", {});
  expect(rig.tree()).toEqual(before);
});

test("a folder of large files gets only its share of the cap, and the small files come first", async () => {
  const videos = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`${n}.mp4`, randomBytes(300 * KB)]));
  const rig = await startProject({ ...videos, "notes.txt": "notes" }, { settings });
  await rig.turn("rm 0.mp4 notes.txt");
  expect((await rig.call("journal.usage", {})).bytes).toBe(5);
  expect(await rig.statuses()).toEqual({ "0.mp4": "untracked", "notes.txt": "clean" });
});

test("a damaged journal never damages a file", async () => {
  const rig = await startProject({ f: "old" });
  await rig.turn("printf new > f");
  for (const pack of readdirSync(rig.home.journal)) writeFileSync(join(rig.home.journal, pack), "rotten");
  expect((await rig.call("rewind.apply", {})).left).toMatchObject([
    { why: "Its content is no longer in the journal." },
  ]);
  expect(rig.read("f")).toBe("new");
});
