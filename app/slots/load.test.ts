import { chmodSync, readdirSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCalls } from "../../e2e/support/fenced.ts";
import { pdfOf } from "../../e2e/support/sample-files.ts";
import { startSlotRig } from "../../e2e/support/slots.ts";
import { putFiles } from "../../e2e/support/trees.ts";
import { isBlobNamed } from "../store/blobs.ts";

const loading = (input) => ({ calls: [{ name: "env_load", input }] });
const filesOf = async (rig, slot) => (await rig.parlor().slots.find("cone", slot)).members.map(({ file }) => file);

test("a file loads the same with CRLF, a byte order mark or UTF-16, and known keys are masked wherever they fall", async () => {
  const rig = await startSlotRig();
  const key = rig.env.ANTHROPIC_API_KEY;
  const text = `é😀 ${key}\n`.repeat(9_000);
  const marked = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const utf16 = () => Buffer.from(marked, "utf16le");
  const { slots, core } = rig.parlor();
  for (const [name, bytes] of Object.entries({ plain: text, marked, little: utf16(), big: utf16().swap16() })) {
    writeFileSync(join(rig.folder, name), bytes);
    await rig.use("env_load", { path: name });
    const stored = (await core.blobs.read((await slots.find("cone", name)).blob)).toString();
    expect(stored === text.replaceAll(key, core.secrets.mask(key)), name).toBe(true);
    expect(stored.includes(key)).toBe(false);
  }
  expect(rig.blobFiles()).toHaveLength(1);
});

test("a folder loads its text in natural order, and says what it left out", async () => {
  const rig = await startSlotRig({
    ".gitignore": "*.log\nbuild\n",
    "10.txt": "ten",
    "2.txt": "two",
    "[id].txt": "brackets",
    "sub/3.txt": "three",
    "app.log": "ignored",
    "build/x.txt": "ignored",
    "image.bin": "\0",
    "locked.txt": "locked",
  });
  putFiles(rig.user, { "outside.txt": "outside" });
  symlinkSync(join(rig.user, "outside.txt"), join(rig.folder, "link.txt"));
  chmodSync(join(rig.folder, "locked.txt"), 0);
  const locked = process.getuid?.() === 0 ? ["locked.txt"] : [];

  const said = await rig.use("env_load", { path: ".", name: "all of it" });
  expect(await filesOf(rig, "all-of-it")).toEqual([
    ".gitignore",
    "[id].txt",
    "2.txt",
    "10.txt",
    ...locked,
    "sub/3.txt",
  ]);
  for (const note of [/binary\): image.bin/, /links.*: link.txt/, /gitignore.*: app.log, build\//])
    expect(said).toMatch(note);
  expect(/unreadable\): locked.txt/.test(said)).toBe(locked.length === 0);

  for (const [input, files] of [
    [{ path: "*.log" }, ["app.log"]],
    [{ path: "**/{3,x}.txt" }, ["sub/3.txt"]],
    [{ path: "**/{3,x}.txt", ignored: true }, ["build/x.txt", "sub/3.txt"]],
    [{ path: "[id].txt" }, ["[id].txt"]],
  ]) {
    await rig.use("env_load", { ...input, name: "some" });
    expect(await filesOf(rig, "some")).toEqual(files);
  }
  expect(await rig.use("env_load", { path: "image.bin" })).toContain("Convert it to text");
  expect(await rig.use("env_load", { path: "*.md" })).toContain("has no text files");
  expect(await rig.use("env_load", { path: "gone" })).toContain("does not exist");
});

test("PDFs load as their text, and a search says which could not be read in full", async () => {
  const rig = await startSlotRig({ "d/a.pdf": pdfOf("It renews.", ""), "d/b.pdf": "%PDF-1.4 and no more" });
  await rig.use("env_load", { path: "d" });
  expect(await rig.use("env_grep", { slot: "d", pattern: "renews" })).toMatch(
    /^1 matching line.*incomplete.*scans\): a\.pdf.*unreadable\): b\.pdf\n2: It renews\.$/,
  );
  expect(await rig.use("env_load", { path: "d/b.pdf" })).toContain("cannot be read");
});

test("loading what is hidden asks first, and credentials stay out of any folder", async () => {
  const rig = await startSlotRig();
  const hidden = join(rig.home.outputs, "other");
  putFiles(rig.user, { "notes/a.txt": "a note", ".ssh/id_ed25519": "private" });
  putFiles(hidden, { "a.txt": "another agent's" });
  const load = (path, allowed) => runCalls(rig, loading({ path, name: "some" }).calls, { allowed });
  for (const allowed of [false, true]) {
    const { cards } = await load(`${hidden}/*.txt`, allowed);
    expect(cards.map(({ summary }) => summary)).toEqual([`Read ${hidden}`]);
    expect(rig.parlor().slots.list("cone")).toHaveLength(Number(allowed));
  }
  expect(await load("~/.ssh", true)).toMatchObject({
    cards: [],
    texts: [expect.stringContaining("holds credentials")],
  });
  expect((await load("~/**/{a.txt,id_*}", true)).texts[0]).not.toMatch(/id_ed25519|\.ssh|other/);
  expect(await filesOf(rig, "some")).toEqual([join(rig.user, "notes/a.txt")]);
});

test("more than 2 GB is refused before anything is copied, in one file or in several", async () => {
  const rig = await startSlotRig({
    "d/a": "text\n".repeat(2000),
    "d/b": "text\n".repeat(2000),
    big: "text\n".repeat(2000),
  });
  for (const [file, gb] of Object.entries({ "d/a": 1.5, "d/b": 1.5, big: 2.5 }))
    truncateSync(join(rig.folder, file), gb * 1024 ** 3);
  for (const path of ["big", "d"]) expect(await rig.use("env_load", { path })).toContain("over a slot's limit of 2 GB");
  expect(readdirSync(rig.home.root)).not.toContain("blobs");
});

test("Stop leaves nothing of a load, and after a crash at any commit there is one whole slot", async () => {
  const rig = await startSlotRig({ huge: "text\n".repeat(2000), small: "text\n".repeat(2000) });
  truncateSync(join(rig.folder, "huge"), 1024 ** 3);
  rig.model.script(loading({ path: "huge" }));
  const input = await rig.send("Load it.");
  await rig.event((event) => JSON.stringify(event).includes("MB copied"));
  await rig.call("agent.stop", {});
  expect((await rig.outcome(input)).outcome).toBe("stopped");
  expect([rig.blobFiles(), rig.parlor().slots.list("cone")]).toEqual([[], []]);

  for (const nth of [1, 2, 3, 4]) {
    const rig = await startSlotRig(
      { small: "text\n".repeat(2000) },
      {
        respond: ({ messages }) =>
          messages.some(({ role }) => role === "result") ? { text: "Done." } : loading({ path: "small" }),
      },
    );
    const input = await rig.send("Load it.");
    await rig.crashAtCommit(nth);
    await rig.outcome(input);
    expect(rig.parlor().slots.list("cone")).toMatchObject([{ name: "small", lines: 2000 }]);
    expect(rig.model.requests.at(-1).tools).toContain("env_grep");
  }
});

test("a slot's content goes with the last agent that names it, and half-written content at the next start", async () => {
  const rig = await startSlotRig({ a: "text" });
  const cone = await rig.call("cones.create", { name: "Other", folder: rig.folder });
  await rig.use("env_load", { path: "a" }, cone.id);
  const { core, slots } = rig.parlor();
  const { blob } = await slots.find(cone.id, "a");
  expect(await rig.use("env_stat", { slot: "a" }, "cone")).toContain("There is no slot");
  utimesSync(core.blobs.pathOf(blob), 1, 1);
  putFiles(rig.home.blobs, { "incoming/left": "half" });
  await core.blobs.collect(isBlobNamed(core.store), new AbortController().signal);
  expect(rig.blobFiles().map(({ name }) => name)).toEqual([blob]);
  await rig.call("cones.delete", { to: cone.id });
  await expect.poll(rig.blobFiles).toEqual([]);
});
