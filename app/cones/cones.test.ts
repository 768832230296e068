import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { writeHistory } from "../../e2e/support/long-history.ts";
import { exportParts } from "../contract/export.ts";
import { openParlor } from "../parlor.ts";

test("a new home has one cone, in the current folder, with the first provider's best model", async () => {
  const rig = await startRig({ settings: { model: undefined, providers: {} } });
  await rig.ask("Hi");
  expect(await rig.call("cones.list", {})).toMatchObject({
    activeCone: "cone",
    cones: [{ id: "cone", folder: rig.folder, model: "anthropic/claude-opus-5-6", thinking: "medium" }],
  });
});

test("started in a home folder that HOME names through a link, the first cone works in ~/Parlor", async () => {
  const rig = await startRig();
  const HOME = join(rig.user, "link");
  symlinkSync(rig.folder, HOME);
  const parlor = await openParlor({ env: { HOME }, cwd: rig.folder });
  const folder = parlor.core.agents.get("cone")?.folder;
  await parlor.close();
  expect(folder).toBe(join(HOME, "Parlor"));
});

test("a second host on the same home is refused with a sentence", async () => {
  const rig = await startRig();
  await expect(openParlor({ env: rig.env, cwd: rig.folder })).rejects.toThrow(`already running on ${rig.home.root}`);
});

test("ids are never reused, and the selection survives a restart", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Two" });
  await rig.call("cones.delete", { to: "two" });
  await rig.restart();
  expect((await rig.call("cones.create", { name: "Two" })).id).toBe("cone-3");
  await rig.call("cones.use", { to: "TWO" });
  await rig.restart();
  expect((await rig.call("cones.list", {})).activeCone).toBe("cone-3");
});

test("a new cone takes the active cone's model, thinking level and folder, and none of its history", async () => {
  const rig = await startRig();
  await rig.call("agent.configure", { model: "openai/gpt-6.2-sol", thinking: "high" });
  await rig.ask("Hi");
  const cone = await rig.call("cones.create", { name: "Two" });
  expect(cone).toMatchObject({ model: "openai/gpt-6.2-sol", thinking: "high", folder: rig.folder });
  expect(await rig.entries("Two")).toEqual([]);
});

test.each([
  ["", "needs a name"],
  ["  cONE ", "already a cone named"],
  ["cone-9", "mistaken for"],
  ["scoop:x", "mistaken for"],
  ["a\u001b[2J", "control characters"],
  ["x".repeat(65), "at most 64"],
])("the name %j is refused", async (name, sentence) => {
  const rig = await startRig();
  await expect(rig.call("cones.create", { name })).rejects.toThrow(sentence);
  expect((await rig.call("cones.create", { name: "Fine" })).id).toBe("cone-2");
});

test("a folder must exist, and ~ expands", async () => {
  const rig = await startRig();
  await expect(rig.call("cones.create", { name: "A", folder: "~/nope" })).rejects.toThrow("does not exist");
  expect((await rig.call("cones.create", { name: "A", folder: "~/project/" })).folder).toBe(rig.folder);
});

test("cones work at the same time, each in its own folder", async () => {
  const rig = await startRig({
    respond: ({ messages }) =>
      messages.length === 1
        ? { calls: [bash("touch here; until [ -e ../project/here -a -e ../other/here ]; do sleep 0.01; done; pwd")] }
        : { text: messages.at(-1).text },
  });
  mkdirSync(join(rig.user, "other"));
  await rig.call("cones.create", { name: "Other", folder: "~/other" });
  const answers = await Promise.all([rig.ask("Go"), rig.ask("Go", { to: "Other" })]);
  expect(answers.map(({ answer }) => answer)).toEqual([rig.folder, join(rig.user, "other")]);
});

test("archiving stops a cone, hands the selection on, and can be undone", async () => {
  const rig = await startRig();
  await expect(rig.call("cones.archive", { archived: true })).rejects.toThrow("only open cone");
  await rig.call("cones.create", { name: "Two" });
  rig.model.script({ hold: forever() });
  await rig.send("Go");
  await rig.model.request(0);

  expect(await rig.call("cones.archive", { archived: true })).toMatchObject({
    id: "cone",
    archived: true,
    status: "idle",
  });
  expect((await rig.call("cones.list", {})).activeCone).toBe("cone-2");
  await expect(rig.send("Hi", { to: "cone" })).rejects.toThrow("is archived");
  await rig.call("cones.archive", { to: "cone", archived: false });
  expect((await rig.ask("Hi", { to: "cone" })).outcome).toBe("done");
});

test("a long cone is deleted in slices, unseen meanwhile, and the next start finishes what a crash left", async () => {
  const rig = await startRig();
  await rig.restart(() => writeHistory({ database: rig.home.database, entries: 3_000, resultOf: () => "needle" }));
  await rig.call("cones.create", { name: "Two" });
  await rig.ask("Keep this", { to: "two" });
  const left = () => rig.parlor().core.store.sql("SELECT count(*) AS n FROM entries WHERE agent = 'cone'").get().n;
  const search = async (query) => (await rig.call("search.find", { query })).hits;
  expect(await search("needle")).not.toEqual([]);

  const restarted = rig.crashAtCommit(5);
  await expect(rig.call("cones.delete", { to: "cone" })).rejects.toThrow();
  await restarted;
  expect(left()).toBeGreaterThan(0);
  expect(await search("needle")).toEqual([]);
  await expect.poll(left, { timeout: 20_000 }).toBe(0);
  expect(await search("Keep this")).toHaveLength(1);
});

test("a branch keeps all that it shares with a long cone, through a crash in the middle of its deletion", async () => {
  const rig = await startRig();
  await rig.restart(() => writeHistory({ database: rig.home.database, entries: 1_500, resultOf: String }));
  await rig.ask("Not shared");
  const entry = (await rig.entries()).findLast(({ kind }) => kind === "user").id;
  await rig.call("rewind.branch", { entry, name: "Heir" });
  const owners = () => rig.parlor().core.store.sql("SELECT DISTINCT agent FROM entries").pluck().all();
  const exported = async () => (await Array.fromAsync(exportParts(rig.call, "Heir", "markdown"))).join("");
  const before = await exported();
  expect(before).toContain("Question 1\n");

  const restarted = rig.crashAtCommit(5);
  await expect(rig.call("cones.delete", { to: "cone" })).rejects.toThrow();
  await restarted;
  await expect.poll(owners, { timeout: 20_000 }).toEqual(["cone-2"]);
  expect(await exported()).toBe(before);
  expect((await rig.call("search.find", { query: "Not shared" })).hits).toEqual([]);
});

test("deleting a working cone ends its run first", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  await rig.call("cones.create", { name: "Two" });
  const waiting = rig.ask("Go");
  const request = await rig.model.request(0);
  await rig.call("cones.delete", { to: "cone" });
  await request.closed;
  expect((await waiting).outcome).toBe("stopped");
  await expect(rig.entries("cone")).rejects.toThrow('no cone named "cone"');
});
