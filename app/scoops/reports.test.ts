import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";

const spawn = (name, more) => calling("scoop_scoop", { name, prompt: "Work", ...more });
const feed = (scoop_name, prompt = "More") => calling("feed_scoop", { scoop_name, prompt });
const on = (tool, scoop_names, more) => calling(tool, { scoop_names, ...more });
const fileOf = ({ body }) => readFileSync(/Report from \S+: (\S+)/.exec(body)[1], "utf8");
const badKey = { error: { status: 401 } };

/** A reply that the test lets go when it chooses. */
function gate(step = { text: "At last." }) {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign(() => promise.then(() => step), { open: resolve });
}

test("a report wakes the cone with its start, its place and its length, and the file holds all of it", async () => {
  const answer = "A line of the answer.\n".repeat(100).trim();
  const slow = gate({ text: answer });
  const rig = await startScoopRig({ cone: [{ calls: [spawn("Docs", { role: "scout" })] }], docs: [slow] });
  await rig.ask("Go");
  slow.open();
  await rig.rest();

  const [lick, ...more] = await rig.licks("scoop-notify");
  expect([lick.line, more]).toEqual(["[scoop Docs (scout) completed]", []]);
  expect(lick.body.startsWith(`${answer.slice(0, 1000)}\n[Cut`)).toBe(true);
  expect(lick.body).toContain("(100 lines)");
  expect(fileOf(lick)).toBe(`${answer}\n`);
});

test("each request gets its own answer, and the user's own chat stays in that chat", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [spawn("A"), feed("a")] }],
    a: [{ text: "One." }, { text: "Two." }],
  });
  await rig.ask("Go");
  await rig.rest();
  expect((await rig.ask("Just us", { to: "scoop:a" })).outcome).toBe("done");
  await rig.rest();
  expect((await rig.licks("scoop-notify")).map(fileOf)).toEqual(["One.\n", "Two.\n"]);
});

test("a stopped run never passes off an earlier answer, and what was queued is reported too", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [spawn("A"), feed("a"), feed("a")] }],
    a: [{ text: "First." }, { hold: forever() }],
  });
  await rig.ask("Go");
  await rig.until(async () => (await rig.licks("scoop-notify")).length === 1);
  await rig.call("agent.stop", { to: "scoop:a" });
  await rig.rest();
  expect((await rig.licks("scoop-notify")).map(fileOf).sort()).toEqual([
    "First.\n",
    "Stopped before it began.\n",
    "Stopped before it finished.\n",
  ]);
});

test("a scoop that fails leaves no request hanging, and can be fed again", async () => {
  const failing = gate(badKey);
  let attempts = 0;
  const cone = [{ calls: [spawn("A"), feed("a")] }];
  const rig = await startScoopRig({ cone, a: [() => (attempts++ === 0 ? failing() : { text: "Mended." })] });
  await rig.ask("Go");
  failing.open();
  await rig.rest();
  expect((await rig.licks("scoop-notify")).map(({ line }) => line)).toEqual(["[scoop A failed]", "[scoop A failed]"]);

  cone[(await rig.entries()).filter(({ kind }) => kind === "assistant").length] = { calls: [feed("A")] };
  await rig.ask("Try again");
  await rig.rest();
  expect(fileOf((await rig.licks("scoop-notify"))[2])).toBe("Mended.\n");
});

test("stop --all wakes nobody, also of a retried scoop, and a retry that finishes does", async () => {
  const a = [{ hold: forever() }];
  const rig = await startScoopRig({ cone: [{ calls: [spawn("A")] }], a });
  await rig.ask("Go");
  await rig.call("agent.stop", { to: "scoop:a" });
  await rig.rest();
  const before = (await rig.entries()).length;
  await rig.call("agent.retry", { to: "scoop:a" });
  await rig.call("licks.stopAll", {});
  await rig.rest();
  expect(await rig.entries()).toHaveLength(before);

  a.length = 0;
  await rig.call("agent.retry", { to: "scoop:a" });
  await rig.rest();
  expect((await rig.licks("scoop-notify")).at(-1).line).toBe("[scoop A completed]");
});

/** A scoop that has reported, and whose command goes on until a file `go` appears. */
async function leaveBuilding(last = { text: "The build is over." }) {
  const build = bash("until [ -e go ]; do sleep 0.05; done", { background: true });
  const a = [{ calls: [build] }, { text: "Building." }, last];
  const rig = await startScoopRig({ cone: [{ calls: [spawn("A")] }], a });
  await rig.ask("Go");
  await rig.rest();
  return { rig, finish: () => writeFileSync(join(rig.folder, "go"), "") };
}

test.each([
  ["by itself", ({ finish }) => finish()],
  ["with the host", ({ rig }) => rig.restart()],
])("a report says that a command still runs, and the real answer follows when that ends %s", async (_, end) => {
  const { rig, finish } = await leaveBuilding();
  await end({ rig, finish });
  await rig.until(async () => (await rig.licks("scoop-notify")).length === 2);
  expect((await rig.licks("scoop-notify")).map(fileOf)).toEqual([
    expect.stringMatching(/^\[Not final.*\nBuilding\.\n$/),
    "The build is over.\n",
  ]);
});

test("a mute holds completions back until the unmute returns them, but lets a failure through", async () => {
  const [a, b] = [gate({ text: "x".repeat(30_000) }), gate(badKey)];
  const cone = [{ calls: [spawn("A"), spawn("B"), on("scoop_mute", ["a", "b", "nobody"])] }];
  const rig = await startScoopRig({ cone, a: [a], b: [b] });
  await rig.ask("Go");
  expect((await rig.results())[2]).toMatchObject({
    status: "ok",
    text: expect.stringContaining("Unknown scoops: nobody."),
  });
  a.open();
  b.open();
  await rig.rest();
  expect((await rig.licks("scoop-notify")).map(({ line }) => line)).toEqual(["[scoop B failed]"]);

  cone[3] = { calls: [on("scoop_unmute", ["a", "b"]), on("scoop_unmute", ["a"])] };
  await rig.ask("And?");
  const [first, second] = (await rig.results()).slice(3).map(({ text }) => text);
  expect(first).toMatch(/\[scoop A completed\]\nx{20000}\n\[Cut here.*reports\/\d+\.md/s);
  expect(second).toBe("Unmuted a.");
});

test("a wait brings every answer in one lick, and leaves an earlier mute as it was", async () => {
  const slow = gate();
  const calls = [spawn("A"), on("scoop_mute", ["a"]), spawn("B"), on("scoop_wait", ["a", "B"])];
  const rig = await startScoopRig({ cone: [{ calls }], b: [slow] });
  await rig.ask("Go");
  await rig.rest("scoop:a");
  await rig.restart();
  slow.open();
  await rig.rest();

  expect(await rig.licks("scoop-notify")).toEqual([]);
  expect(await rig.licks("scoop-wait")).toMatchObject([{ body: expect.stringMatching(/Answer of a\..*At last\./s) }]);
  expect((await rig.agents()).slice(1).map(({ scoop }) => scoop.muted)).toEqual([true, false]);
});

test("a report that is still unread joins a wait that comes after it", async () => {
  const waiting = gate({ calls: [on("scoop_wait", ["a"])] });
  const answering = gate();
  const rig = await startScoopRig({ cone: [{ calls: [spawn("A")] }, waiting], a: [answering] });
  await rig.send("Go");
  await rig.model.request(2);
  answering.open();
  await rig.rest("scoop:a");
  waiting.open();
  await rig.rest();
  expect(await rig.licks("scoop-notify")).toEqual([]);
  expect((await rig.licks("scoop-wait")).map(fileOf)).toEqual(["At last.\n"]);
});

test.each([0, 60_000])(
  "a wait that times out after %i ms names the unfinished, which reports later",
  async (timeout_ms) => {
    const slow = gate();
    const rig = await startScoopRig({
      cone: [{ calls: [spawn("A"), on("scoop_wait", ["a"], { timeout_ms })] }],
      a: [slow],
    });
    await rig.ask("Go");
    await rig.restart();
    rig.clock.advance(timeout_ms);
    await rig.until(async () => (await rig.licks("scoop-wait")).length > 0);
    slow.open();
    await rig.rest();
    expect(await rig.licks("scoop-wait")).toMatchObject([{ line: expect.stringContaining("Still working: a.") }]);
    expect((await rig.licks("scoop-notify")).map(fileOf)).toEqual(["At last.\n"]);
  },
);

test("dropping a scoop releases whoever waits for it", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [spawn("A"), on("scoop_wait", ["a"])] }],
    a: [{ hold: forever() }],
  });
  await rig.ask("Go");
  await rig.call("scoops.drop", { to: "scoop:a" });
  await rig.rest();
  expect(await rig.licks("scoop-wait")).toMatchObject([{ body: expect.stringContaining("[scoop A stopped]") }]);
});

test("a fan-out killed at any commit ends in exactly one lick with every answer", async () => {
  const names = ["a", "b", "c"];
  const scripts = { cone: [{ calls: [...names.map((name) => spawn(name)), on("scoop_wait", names)] }] };
  let nth = 1;
  for (; ; nth++) {
    const rig = await startScoopRig(scripts);
    const restarted = rig.crashAtCommit(nth);
    const finish = () => rig.send("Go", { requestId: "go" }).then(() => rig.rest());
    if (
      await finish().then(
        () => true,
        () => false,
      )
    )
      break;
    await restarted;
    await finish();

    const [lick, ...more] = await rig.licks("scoop-wait");
    expect([more, await rig.licks("scoop-notify")]).toEqual([[], []]);
    expect(lick.body.match(/Answer of \w/g)).toEqual(names.map((name) => `Answer of ${name}`));
    for (const [, path] of lick.body.matchAll(/Report from \S+: (\S+)/g))
      expect(readFileSync(path, "utf8")).toMatch(/^Answer/);
    expect(await rig.agents()).toHaveLength(4);
  }
  expect(nth).toBeGreaterThan(8);
});
