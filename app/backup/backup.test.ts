import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { pack } from "tar-stream";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { exchange } from "../../e2e/support/recalling.ts";
import { locateHome } from "../home.ts";
import { openBlobs } from "../store/blobs.ts";
import { backUp } from "./backup.ts";
import { restore } from "./restore.ts";

const { signal } = new AbortController();
const MANIFEST = [{ name: "parlor-backup.json" }, '{"format":1}'];

async function startWithBackup() {
  const rig = await startRig();
  const file = join(rig.user, "backup.tgz");
  const empty = locateHome({ PARLOR_HOME: join(rig.user, "restored") });
  return {
    ...rig,
    file,
    empty,
    backUp: (more = {}) => backUp({ home: rig.home, file, withKeys: false, signal, ...more }),
    restore: () => restore(empty, file, signal),
    put(path, content, mode?) {
      mkdirSync(dirname(join(rig.home.root, path)), { recursive: true });
      writeFileSync(join(rig.home.root, path), content, { mode });
    },
  };
}

/** Restores a backup into a second host's home, while the first goes on running. */
async function openRestored(file) {
  const rig = await startRig();
  await rig.restart(async () => {
    renameSync(rig.home.root, `${rig.home.root}-unused`);
    await restore(rig.home, file, signal);
  });
  return rig;
}

async function archiveOf(...members) {
  const archive = pack();
  for (const member of members) archive.entry(...member);
  archive.finalize();
  return gzipSync(await buffer(archive));
}

test("a backup of a running host brings back conversations, notes, blobs and files, for the owner's eyes only", async () => {
  const rig = await startWithBackup();
  await exchange(rig, "Remember the walrus");
  await rig.call("memories.save", { text: "A note", tags: [], cone: null });
  const blob = await openBlobs(rig.home.blobs).put(Buffer.from("pixels"));
  const longName = `skills/${"ü".repeat(80)}/run.sh`;
  rig.put(longName, "#!/bin/sh", 0o755);
  rig.put("shared/empty", "");
  writeFileSync(join(rig.user, "secret"), "never in a backup");
  symlinkSync(join(rig.user, "secret"), join(rig.home.root, "shared/link"));
  await rig.backUp();
  expect(statSync(rig.file).mode & 0o777).toBe(0o600);

  const second = await openRestored(rig.file);
  expect(await second.entries()).toEqual(await rig.entries());
  expect(await second.call("memories.list", {})).toMatchObject([{ text: "A note" }]);
  expect((await second.call("search.find", { query: "walrus" })).hits).toHaveLength(1);
  expect(await second.call("blobs.read", { blob })).toEqual({ base64: btoa("pixels") });
  expect(readFileSync(second.home.settings)).toEqual(readFileSync(rig.home.settings));
  const modes = [longName, "shared/empty", "."].map((path) => statSync(join(second.home.root, path)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o700]);
  expect(readlinkSync(join(second.home.root, "shared/link"))).toBe(join(rig.user, "secret"));
});

test("a restored home neither ends the original's command nor repeats its work", async () => {
  const rig = await startWithBackup();
  rig.model.script({ calls: [bash("echo ran >> log; echo started; until [ -e go ]; do sleep 0.05; done")] });
  const input = await rig.send("Go");
  await rig.event((event) => event.output?.includes("started"));
  await rig.send("Afterwards", { delivery: "follow-up" });
  await rig.backUp();

  const second = await openRestored(rig.file);
  expect((await second.outcome(input)).outcome).toBe("stopped");
  expect((await second.call("chat.open", { to: "cone" })).queue).toMatchObject([{ text: "Afterwards", held: true }]);
  expect(second.model.requests).toEqual([]);

  writeFileSync(join(rig.folder, "go"), "");
  await rig.outcome(input);
  expect((await rig.entries()).find(({ kind }) => kind === "result").detail.exitCode).toBe(0);
  expect(readFileSync(join(rig.folder, "log"), "utf8")).toBe("ran\n");
});

test("a scoop restored into another home writes its folder there, and not the original's", async () => {
  const rig = await startWithBackup();
  await rig.call("delegate.spawn", { name: "Helper", folder: rig.folder, prompt: "Work" });
  await rig.call("delegate.wait", { handles: ["helper"], timeoutMs: 1000 });
  await rig.backUp();

  const second = await openRestored(rig.file);
  const [here, there] = [second, rig].map(({ home }) => join(home.root, "scoops/helper/note"));
  second.model.script({ calls: [bash(`touch ${here} ${there}`)] });
  await second.ask("Write", { to: "scoop:helper" });
  expect([here, there].map(existsSync)).toEqual([true, false]);
});

test("a conversation from another home is told where the files that it names are now, and a new one is not", async () => {
  const rig = await startWithBackup();
  await rig.ask("Before");
  await rig.backUp();

  const second = await openRestored(rig.file);
  const lastRequest = () => JSON.stringify(second.model.requests.at(-1));
  await second.ask("After");
  expect(lastRequest()).toContain(`below ${rig.home.root} is now below ${second.home.root}.`);
  await second.call("conversation.new", {});
  await second.ask("Anew");
  expect(lastRequest()).not.toContain(rig.home.root);
});

test("a scoop that was working does not wake its restored cone", async () => {
  const rig = await startWithBackup();
  rig.model.script({ calls: [{ name: "scoop_scoop", input: { name: "Helper", prompt: "Work" } }] });
  const byRole = ({ tools }) => (tools.includes("scoop_scoop") ? { text: "Started." } : { hold: forever() });
  rig.model.script(byRole, byRole);
  await rig.ask("Go");
  await rig.backUp();
  expect((await rig.restore()).stopped).toEqual(["Cone"]);

  const second = await openRestored(rig.file);
  await second.call("agent.stop", { to: "scoop:helper" });
  expect((await second.call("cones.list", {})).cones[0].status).toBe("idle");
  expect(second.model.requests).toEqual([]);
});

test.each([false, true])("keys are included only when asked for (%s), and access tokens never", async (withKeys) => {
  const rig = await startWithBackup();
  for (const name of ["keys.json", "serve.json", "host.json"]) rig.put(`private/${name}`, "{}");
  await rig.backUp({ withKeys });
  expect((await rig.restore()).keys).toBe(withKeys);
  expect(readdirSync(rig.empty.private).filter((name) => name.endsWith(".json"))).toEqual(
    withKeys ? ["keys.json"] : [],
  );
});

test("a backup replaces only an earlier backup, stays out of the home, and leaves nothing when it is interrupted", async () => {
  const rig = await startWithBackup();
  await rig.backUp();
  await rig.backUp();
  const before = readdirSync(rig.user);
  await expect(rig.backUp({ file: join(rig.user, "new"), signal: AbortSignal.abort() })).rejects.toThrow();
  await expect(rig.backUp({ file: join(rig.home.root, "b") })).rejects.toThrow("inside the home");
  await expect(rig.backUp({ file: join(rig.user, "absent/b") })).rejects.toThrow("does not exist");
  await expect(rig.backUp({ file: rig.folder })).rejects.toThrow("not a Parlor backup");
  await expect(rig.backUp({ home: rig.empty })).rejects.toThrow("nothing to back up");
  writeFileSync(rig.file, "My essay");
  await expect(rig.backUp()).rejects.toThrow("left alone");
  expect([readdirSync(rig.user), readFileSync(rig.file, "utf8")]).toEqual([before, "My essay"]);
});

test("a used home, and any archive that is not a whole backup of ours, is refused and leaves nothing behind", async () => {
  const rig = await startWithBackup();
  rig.put("shared/noise", randomBytes(200_000));
  await rig.backUp();
  await expect(restore(rig.home, rig.file, signal)).rejects.toThrow("already in use");

  const good = readFileSync(rig.file);
  const flipped = Buffer.from(good);
  flipped[good.length - 50_000] ^= 1;
  const newer = new Database(":memory:");
  newer.pragma("user_version = 9999");
  const outside = join(rig.user, "escaped");
  const link = (name) => [{ name, type: "symlink", linkname: rig.user }];
  const cases = [
    [good.subarray(0, good.length / 2), "cut short"],
    [good.subarray(0, -4), "cut short"],
    [flipped, "damaged"],
    ["", "not a Parlor backup"],
    ["Plain text", "not a Parlor backup"],
    [await archiveOf([{ name: "other" }, "x"]), "is not a Parlor backup"],
    [await archiveOf(MANIFEST), "no database"],
    [await archiveOf(MANIFEST, [{ name: "shared/vast", pax: { size: `${2 ** 52}` } }, ""]), "free on this disk"],
    [await archiveOf(MANIFEST, [{ name: "private/parlor.db" }, "x".repeat(5_000)]), "damaged"],
    [await archiveOf([MANIFEST[0], '{"format":2}']), "newer Parlor"],
    [await archiveOf(MANIFEST, [{ name: "private/parlor.db" }, newer.serialize()]), "newer Parlor"],
    [await archiveOf(MANIFEST, [{ name: "../../escaped" }, "x"]), "does not belong"],
    [await archiveOf(MANIFEST, [{ name: outside }, "x"]), "does not belong"],
    [await archiveOf(MANIFEST, link("shared/out"), [{ name: "shared/out/escaped" }, "x"]), "does not belong"],
    [await archiveOf(MANIFEST, link("private/parlor.db")), "does not belong"],
    [await archiveOf(MANIFEST, [{ name: "shared/hard", type: "link", linkname: rig.file }]), "does not belong"],
  ];
  for (const [content, sentence] of cases) {
    writeFileSync(rig.file, content);
    await expect(rig.restore()).rejects.toThrow(sentence);
    expect([existsSync(rig.empty.root), existsSync(outside)], sentence).toEqual([false, false]);
  }
});
