import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLANK, lastResult, making, openWindow, schedule, schedules } from "../../e2e/support/fake-window.ts";
import { startRig } from "../../e2e/support/in-process.ts";
import { using } from "../../e2e/support/screen.ts";
import { exportParts } from "../contract/export.ts";

const NEVER = { text: "Let me see", hold: new Promise<void>(() => {}) };
const DAY_MS = 24 * 60 * 60_000;

async function openZone(rig, page = "licks", cone = "cone") {
  const { id } = await rig.call("zones.open", { cone, page });
  return { id, ...openWindow(rig, BLANK, id) };
}

const zoneIds = async (rig) => (await rig.call("host.open", {})).agents.flatMap(({ id, zone }) => (zone ? id : []));

test("a zone has its page's tools, and nothing of its cone's files, notes, skills or conversation", async () => {
  const rig = await startRig({
    before({ folder }) {
      writeFileSync(join(folder, "AGENTS.md"), "kumquat rules");
      writeFileSync(join(folder, "a.txt"), "kumquat file");
    },
  });
  await rig.call("memories.save", { text: "The user grows kumquat trees", tags: [], cone: null });
  await rig.ask("kumquat talk");
  const zone = await openZone(rig);
  await rig.outcome(await zone.send("Licks", { text: "Which trees does the user grow? See @a.txt" }));
  for (const [name, input] of Object.entries({
    read: { path: "a.txt" },
    bash: { command: "cat a.txt" },
    recall: { query: "talk" },
    load_tools: { group: "screen" },
    navigate: { page: "chat" },
  }))
    expect(await zone.play(using(name, input))).toContain(`There is no tool named "${name}"`);
  expect(await zone.play(using("read_screen"))).toContain("Page: Chat");

  const { raw, tools, system } = rig.model.requests.at(-1);
  expect(tools).toEqual(["read_screen", "read_state", "act", "highlight"]);
  expect(system).toContain("beside the Licks page");
  expect(raw.toString()).not.toMatch(/kumquat|skill/i);
  expect(raw.toString()).not.toContain(rig.folder);
});

test("it answers while its cone works, on the cone's model and bill, and is in no list, search or export", async () => {
  const rig = await startRig();
  const zone = await openZone(rig, "usage");
  await rig.call("agent.configure", { model: "anthropic/claude-haiku-4-5" });
  rig.model.script(NEVER, { text: "About a persimmon." });
  await rig.send("Work");
  await rig.model.request(0);
  await rig.outcome(await zone.send());
  expect(rig.model.requests[1].model).toBe("claude-haiku-4-5");

  expect((await rig.call("cones.list", {})).cones).toMatchObject([{ id: "cone", status: "working" }]);
  expect((await rig.call("usage.report", { days: 1 })).cones).toMatchObject([{ id: "cone", requests: 1 }]);
  expect((await rig.call("search.find", { query: "persimmon" })).hits).toEqual([]);
  expect((await Array.fromAsync(exportParts(rig.call, "cone", "markdown"))).join("")).not.toContain("persimmon");
});

test("a spent budget stops it, and that is not among what needs the user", async () => {
  const rig = await startRig({ settings: { budgets: { day: { turns: 1 } } } });
  await rig.ask("Spend it");
  const zone = await openZone(rig);
  await rig.outcome(await zone.send());
  expect(rig.model.requests).toHaveLength(1);
  expect((await rig.entries(zone.id)).at(-1)).toMatchObject({ failure: { remedy: "raise" } });
  expect((await rig.call("host.open", {})).agents.filter(({ halted }) => halted)).toEqual([]);
});

test("it may do through the screen what its cone may, and no more", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Other" });
  await rig.call("cones.use", { to: "Cone" });
  const zone = await openZone(rig);
  await rig.call("agent.configure", { mode: "plan" });
  expect(await zone.play(schedule())).toContain("plan mode");
  await rig.call("agent.configure", { mode: "ask" });
  expect(await zone.play(schedule(), false)).toContain("The user denied this");
  await rig.call("agent.configure", { mode: "auto" });
  for (const attempt of [schedule({ target: "cone:Other" }), making("budgets.save", {})])
    expect(await zone.play(attempt)).toContain("Only the user can do this");
  expect(await schedules(rig)).toEqual([]);

  const path = join(rig.user, ".ssh");
  mkdirSync(path);
  await zone.play(schedule());
  await zone.play(making("licks.saveWatch", { name: "peek", path, isNew: true }));
  await rig.call("zones.clear", { to: zone.id });
  await rig.restart();
  expect(await rig.call("licks.list", {})).toMatchObject({
    cron: [{ name: "brief", agent: "cone", paused: null }],
    watches: [{ name: "peek", paused: "unapproved" }],
  });
});

test("after a crash it finishes in words, and has the window again with the next question", async () => {
  const rig = await startRig();
  const zone = await openZone(rig);
  rig.model.script(NEVER, using("read_screen"));
  const input = await zone.send();
  await rig.model.request(0);
  await rig.crash();
  await rig.outcome(input);
  expect(lastResult(rig)).toContain("There is no window");
  const again = await openZone(rig);
  expect(again.id).toBe(zone.id);
  expect(await again.play(using("read_screen"))).toContain("Page: Chat");
});

test("Stop for everything stops it; Clear, a day unused and deleting its cone each leave no row", async () => {
  const rig = await startRig();
  const { id: other } = await rig.call("cones.create", { name: "Other" });
  const [cleared, stale, orphaned] = [
    await openZone(rig),
    await openZone(rig, "usage"),
    await openZone(rig, "licks", other),
  ];
  rig.model.script(NEVER, NEVER);
  const input = await stale.send();
  await rig.model.request(0);
  await rig.call("licks.stopAll", {});
  await rig.outcome(input);
  expect((await rig.entries(stale.id)).at(-1)).toMatchObject({ outcome: "stopped" });

  await cleared.send();
  await rig.model.request(1);
  await rig.call("zones.clear", { to: cleared.id });
  await expect(rig.call("zones.clear", { to: "cone" })).rejects.toThrow("not a side conversation");
  await rig.outcome(await orphaned.send());
  expect(await zoneIds(rig)).toEqual([stale.id, orphaned.id]);

  await rig.clock.advance(DAY_MS + 1);
  await rig.outcome(await orphaned.send());
  await openZone(rig, "licks", other);
  expect(await zoneIds(rig)).toEqual([orphaned.id]);
  await rig.call("cones.delete", { to: other });
  for (const table of ["entries", "runs", "inputs"])
    expect(rig.parlor().core.store.sql(`SELECT * FROM ${table} WHERE agent LIKE 'zone:%'`).all()).toEqual([]);
});
