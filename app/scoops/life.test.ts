import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { calling, scoopOf, startScoopRig } from "../../e2e/support/scoops.ts";
import { numberedName, slugOf } from "../contract/scoops.ts";

const spawn = (name, more) => calling("scoop_scoop", { name, prompt: "Work", ...more });
const metadata = (rig, handle) =>
  JSON.parse(readFileSync(join(rig.home.root, "scoops", handle, "metadata.json"), "utf8"));

test.each([
  ["Fix the Café's build!", "fix-the-cafe-s-build"],
  ["../../etc", "etc"],
  ["调查", "scoop"],
  [`${"a".repeat(47)} b`, "a".repeat(47)],
])("the name %j gives the handle %j", (name, slug) => {
  expect(slugOf(name)).toBe(slug);
});

test("scoops of one name are told apart by their handles' numbers", async () => {
  const rig = await startScoopRig({});
  for (const name of ["Part", "Part 2", "Part", "part 2"]) await rig.call("scoops.spawn", { name });
  expect((await rig.agents()).map(numberedName)).toEqual(["Cone", "Part", "Part 2", "Part #3", "part 2 #2"]);
});

test("handles that collide are numbered, past ones included", async () => {
  const rig = await startScoopRig({});
  const start = async (name, to) => (await rig.call("scoops.spawn", { name, to })).id;
  await rig.call("cones.create", { name: "Other" });
  expect([await start("Docs", "Other"), await start("docs 2"), await start("DOCS"), await start("parent")]).toEqual([
    "scoop:docs",
    "scoop:docs-2",
    "scoop:docs-3",
    "scoop:parent-2",
  ]);
  expect(await start("Aux"), "a name that Windows keeps for a device").toBe("scoop:aux-2");
  await rig.call("cones.delete", { to: "Other" });
  expect(await start("Docs")).toBe("scoop:docs-4");
  expect((await rig.call("cones.list", {})).cones).toHaveLength(1);
});

test("a scoop starts with its request alone, its creator's model, and none of a cone's tools", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [spawn("Docs", { role: "scout" }), spawn("Quick", { model: "haiku" })] }],
  });
  await rig.ask("A private remark");
  await rig.rest();
  const [docs, quick] = ["docs", "quick"].map((handle) =>
    rig.model.requests.find((request) => scoopOf(request) === handle),
  );
  expect([docs.model, quick.model]).toEqual(["claude-opus-5-6", "claude-haiku-4-5"]);
  expect(docs.messages.map(({ text }) => text)).toEqual(["Work"]);
  expect(quick.tools.filter((name) => /scoop|lick|plan|goal/.test(name))).toEqual([]);
  expect(docs.tools).not.toContain("write");
  expect((await rig.entries("scoop:docs"))[0].from).toEqual({ agent: "cone", name: "Cone" });
  expect(metadata(rig, "docs")).toEqual({
    handle: "docs",
    id: "scoop:docs",
    name: "Docs",
    role: "scout",
    cone: "cone",
    state: "live",
  });
});

test("an unknown model or role starts nothing, and the error names what exists", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [spawn("A", { model: "sorbet" }), spawn("B", { role: "chef" })] }],
  });
  await rig.ask("Go");
  expect(await rig.results()).toMatchObject([
    { status: "error", text: expect.stringContaining("claude-opus-5-6") },
    { status: "error", text: expect.stringContaining("scout") },
  ]);
  expect(await rig.agents()).toHaveLength(1);
});

test("each limit is named when it refuses", async () => {
  const idle = (name) => calling("scoop_scoop", { name });
  const drop = (scoop_name) => calling("drop_scoop", { scoop_name });
  const calls = [idle("a"), idle("b"), idle("c"), drop("a"), idle("d"), drop("b"), idle("e")];
  const rig = await startScoopRig(
    { cone: [{ calls }, { text: "Done." }, { calls: [idle("f")] }] },
    { settings: { subagents: { maxLiveScoops: 2, maxPerTurn: 3 } } },
  );
  await rig.ask("Go");
  await rig.ask("Again");
  const refusals = (await rig.results()).map(({ status, text }) =>
    status === "ok" ? "" : /subagents\.(\w+)/.exec(text)[1],
  );
  expect(refusals).toEqual(["", "", "maxLiveScoops", "", "", "", "maxPerTurn", ""]);
});

test("a scoop outlives its cone's Stop and a crash, and its own Stop ends only its run", async () => {
  const rig = await startScoopRig({ cone: [{ calls: [spawn("A")] }, { hold: forever() }], a: [{ hold: forever() }] });
  await rig.send("Go");
  await rig.model.request(2);
  await rig.call("agent.stop", {});
  await rig.crash();
  expect((await rig.agents()).map(({ status }) => status)).toEqual(["idle", "working"]);
  await rig.call("agent.stop", { to: "scoop:a" });
  expect((await rig.agents())[1]).toMatchObject({ status: "idle", scoop: { state: "live" } });
});

test("dropping a scoop ends its command and keeps its transcript and folder", async () => {
  const rig = await startScoopRig({ a: [{ calls: [bash("echo ready; sleep 600")] }] });
  const { id } = await rig.call("scoops.spawn", { name: "A" });
  await rig.call("chat.open", { to: id });
  await rig.send("Work", { to: id });
  await rig.event((event) => event.type === "running" && event.output.includes("ready"));

  expect(await rig.call("scoops.drop", { to: id })).toMatchObject({ status: "idle", scoop: { state: "stopped" } });
  expect(await rig.results(id)).toMatchObject([{ status: "stopped" }]);
  expect(metadata(rig, "a").state).toBe("stopped");
  expect(await rig.agents()).toHaveLength(1);
  expect((await rig.call("scoops.dropped", {})).scoops).toMatchObject([{ id }]);
  await expect(rig.send("More", { to: id })).rejects.toThrow("was dropped");
  expect(await rig.entries()).toEqual([]);
});

test("a cone's mode governs its scoops as it changes", async () => {
  const rig = await startScoopRig({});
  const { id } = await rig.call("scoops.spawn", { name: "A" });
  await rig.call("agent.configure", { mode: "plan" });
  expect((await rig.agents())[1].mode).toBe("plan");
  await expect(rig.call("agent.configure", { to: id, mode: "full" })).rejects.toThrow("its cone's mode");
});

test("archiving a cone stops its scoops, and deleting it takes them along", async () => {
  const rig = await startScoopRig({ cone: [{ calls: [spawn("A")] }], a: [{ hold: forever() }] });
  await rig.call("cones.create", { name: "Other" });
  await rig.ask("Go");
  await rig.call("cones.archive", { to: "cone", archived: true });
  expect((await rig.agents()).map(({ status }) => status)).toEqual(["idle", "idle", "idle"]);
  await rig.call("cones.delete", { to: "cone" });
  expect((await rig.agents()).map(({ id }) => id)).toEqual(["cone-2"]);
});

test("a cone's dropped scoops follow its mode, and go with it however many they are", async () => {
  const rig = await startScoopRig();
  const { agents } = rig.parlor().core;
  for (let number = 1; number <= 101; number++)
    await rig.call("scoops.drop", { to: (await rig.call("scoops.spawn", { name: "Errand" })).id });
  await rig.call("agent.configure", { mode: "plan" });
  expect(agents.all().filter(({ mode }) => mode !== "plan")).toEqual([]);

  await rig.call("cones.create", { name: "Two" });
  await rig.call("cones.delete", { to: "cone" });
  expect(agents.all().map(({ name }) => name)).toEqual(["Two"]);
});

test("a link left where reports go does not lead the host's writes elsewhere", async () => {
  const feed = calling("feed_scoop", { scoop_name: "A", prompt: "Work" });
  const rig = await startScoopRig({ cone: [{ calls: [feed] }] });
  const reports = join((await rig.call("scoops.spawn", { name: "A" })).scoop.ownFolder, "reports");
  const decoy = join(rig.user, "decoy");
  mkdirSync(decoy);
  rmSync(reports, { recursive: true });
  symlinkSync(decoy, reports);
  await rig.ask("Go");
  await rig.rest();
  expect(readdirSync(decoy)).toEqual([]);
  expect(existsSync(join(reports, "2.md"))).toBe(true);
});

const started = (handle) => `Started ${handle}. It is idle until you feed it.`;
const idle = (name, more) => ({ name: "scoop_scoop", input: { name, ...more } });

test("scoops that one reply starts keep its order, past a call that fails and up to the limit", async () => {
  const calls = [idle("A", { role: "scout" }), idle("A"), idle("B", { role: "nobody" }), idle("A"), idle("C")];
  const rig = await startScoopRig({ cone: [{ calls }] }, { settings: { subagents: { maxLiveScoops: 3 } } });
  await rig.ask("Go");
  expect((await rig.results("cone")).map(({ text }) => text)).toEqual([
    started("a"),
    started("a-2"),
    expect.stringContaining("nobody"),
    started("a-3"),
    expect.stringContaining("maxLiveScoops"),
  ]);
});

test("twelve scoops take no more commits to start than two, and the limit holds within one", async () => {
  async function start(count) {
    let commits = 0;
    const calls = Array.from({ length: count }, () => idle("A"));
    const rig = await startScoopRig({ cone: [{ calls }] }, { settings: { subagents: { maxLiveScoops: 10 } } });
    const sharing = new Set();
    rig.parlor().core.events.onChat("cone", ({ entry }) => {
      if (entry?.kind !== "result") return;
      // Events of one commit are sent without a pause.
      if (!sharing.has(commits)) queueMicrotask(() => commits++);
      sharing.add(commits);
    });
    await rig.ask("Go");
    return { commits, scoops: (await rig.agents()).length - 1 };
  }
  expect([await start(2), await start(12)]).toEqual([
    { commits: 1, scoops: 2 },
    { commits: 1, scoops: 10 },
  ]);
});
