import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { backUpAutomatically } from "./automatic.ts";
import { recover } from "./recover.ts";

const MINUTE = 60_000;

async function startBackedUp(options?) {
  const rig = await startRig(options);
  const backups = backUpAutomatically(rig.parlor().core, rig.home);
  onTestFinished(backups.close);
  const pass = (ms) => {
    rig.clock.advance(ms);
    return backups.idle();
  };
  return { rig, pass };
}

const said = async (rig) => (await rig.entries()).flatMap(({ kind, text }) => (kind === "user" ? text : []));

/** Overwrites the first page of a table, as a failing disk might. */
function spoil(database, table) {
  const db = new Database(database);
  const { rootpage } = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?").get(table);
  const size = db.pragma("page_size", { simple: true });
  db.close();
  writeFileSync(database, readFileSync(database).fill(0xff, (rootpage - 1) * size, rootpage * size));
}

test("a copy follows work, at most hourly, and none is made while nothing happens", async () => {
  const { rig, pass } = await startBackedUp();
  const copy = () => statSync(rig.home.automaticBackup, { throwIfNoEntry: false })?.ino;
  await pass(120 * MINUTE);
  expect(copy()).toBeUndefined();

  await rig.ask("One");
  await pass(MINUTE);
  const first = copy();
  expect(statSync(rig.home.automaticBackup).mode & 0o777).toBe(0o600);
  await rig.ask("Two");
  await pass(59 * MINUTE);
  expect(copy()).toBe(first);
  await pass(MINUTE);
  expect(copy()).not.toBe(first);
});

test.each([
  ["overwritten", ({ database }) => writeFileSync(database, "Not a database, though long enough for a header.")],
  ["emptied", ({ database }) => truncateSync(database)],
  ["deleted", ({ database }) => rmSync(database)],
])("a database that was %s is refused untouched, and recovery goes back to the copy", async (_, harm) => {
  const { rig, pass } = await startBackedUp();
  const content = () => existsSync(rig.home.database) && readFileSync(rig.home.database, "latin1");
  await rig.ask("Kept");
  await pass(MINUTE);
  await rig.ask("Lost");

  let harmed: unknown;
  const start = rig.restart(() => {
    harm(rig.home);
    harmed = content();
  });
  await expect(start).rejects.toThrow("run `parlor recover`");
  expect(content()).toBe(harmed);

  expect(await recover(rig.home)).toContain("Went back to the automatic backup");
  const kept = join(rig.home.damaged, readdirSync(rig.home.damaged)[0], "parlor.db");
  expect(existsSync(kept) && readFileSync(kept, "latin1")).toBe(harmed);
  await rig.restart();
  expect(await said(rig)).toEqual(["Kept"]);
  expect((await rig.ask("Again")).outcome).toBe("done");
});

test("after a recovery, the run that was open starts nothing and no grant is left", async () => {
  const { rig, pass } = await startBackedUp({ settings: { mode: "ask" } });
  rig.model.script({ calls: [bash("true")] }, { hold: forever() });
  await rig.send("Go");
  const { pending } = await rig.event(({ type }) => type === "asked");
  await rig.call("pending.settle", { id: pending.id, allowed: true, always: 0 });
  await rig.model.request(1);
  expect((await rig.call("host.open", {})).grants).toHaveLength(1);
  await pass(MINUTE);

  await rig.restart(async () => {
    spoil(rig.home.database, "entries");
    await recover(rig.home);
  });
  await rig.call("agent.stop", {});
  expect((await rig.call("host.open", {})).grants).toEqual([]);
  expect(rig.model.requests).toHaveLength(2);
});

test("damage that no query has met is reported by the copy, which does not replace the good one", async () => {
  const { rig, pass } = await startBackedUp();
  await rig.ask("Hello");
  await pass(MINUTE);
  const good = readFileSync(rig.home.automaticBackup);
  await rig.restart(() => spoil(rig.home.database, "usage"));

  const backups = backUpAutomatically(rig.parlor().core, rig.home);
  await rig.call("cones.create", { name: "Other" });
  rig.clock.advance(24 * 60 * MINUTE);
  await backups.idle();
  expect((await rig.call("host.open", {})).problems).toEqual([expect.stringContaining("damaged")]);
  expect(readFileSync(rig.home.automaticBackup).equals(good)).toBe(true);
  await backups.close();
});

test("recovery refuses a sound database and a running host, and starts afresh if the copy is damaged too", async () => {
  const { rig, pass } = await startBackedUp();
  await rig.ask("Hello");
  await pass(MINUTE);
  await expect(recover(rig.home)).rejects.toThrow("already running");
  await rig.restart(async () => {
    await expect(recover(rig.home)).rejects.toThrow("not damaged");
    for (const file of [rig.home.database, rig.home.automaticBackup]) spoil(file, "entries");
    expect(await recover(rig.home)).toContain("no usable automatic backup");
  });
  expect(await said(rig)).toEqual([]);
});
