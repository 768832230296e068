import { expect, test } from "vitest";
import { startOneShot } from "../../e2e/support/one-shots.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";
import { spending, startPricedRig, totalUsd } from "../../e2e/support/spending.ts";

const free = { usage: { output: 0 } };
const scoop = (name, more = {}) => ({ name: "scoop_scoop", input: { name, prompt: "Never stop.", ...more } });

/** A cone that starts these scoops and then only acknowledges, and scoops that never finish. */
async function fanOut(calls, settings) {
  const rig = await startPricedRig({
    settings,
    respond: (request) =>
      request.tools.includes("scoop_scoop") ? { text: "Noted.", ...free } : spending(0.3)(request),
  });
  rig.model.script({ calls, ...free });
  await rig.send("Fan out");
  for (const _ of calls) await rig.event(({ agent }) => agent?.id?.startsWith("scoop:") && agent.status === "failed");
  return rig;
}

test("a runaway fan-out of sixteen scoops stops within one request of its budget, and stays stopped after a restart", async () => {
  const calls = Array.from({ length: 16 }, (_, index) => scoop(`Runaway ${index}`));
  const rig = await fanOut(calls, { budgets: { run: { usd: 20 } } });
  const spent = await totalUsd(rig);
  expect(spent).toBeGreaterThan(19.99);
  expect(spent).toBeLessThanOrEqual(20.3);

  const requests = rig.model.requests.length;
  await rig.restart();
  const { input } = await rig.call("agent.retry", { to: "scoop:runaway-0" });
  expect((await rig.outcome(input)).failure.reason).toBe("budget-usd");
  expect(rig.model.requests).toHaveLength(requests);
  expect((await rig.call("usage.report", { days: 1 })).cones).toMatchObject([
    { id: "cone", usd: expect.closeTo(spent) },
  ]);
});

test("a scoop stops at a budget of its own, which its cone hears of", async () => {
  const rig = await fanOut([scoop("Frugal", { budget: { usd: 0.6 } })]);
  const { agents } = await rig.call("usage.cost", {});
  expect(agents[1]).toMatchObject({ id: "scoop:frugal", source: "scoop", usd: expect.closeTo(0.6) });
  const { entry } = await rig.event(({ entry }) => entry?.kind === "lick");
  expect(entry.text).toContain("the budget of Frugal");
});

test("a request queued behind a budget's stop fails too, and Raise and continue brings the real answer", async () => {
  const calls = [
    scoop("A", { budget: { turns: 1 } }),
    calling("feed_scoop", { scoop_name: "a", prompt: "More" }),
    calling("scoop_wait", { scoop_names: ["a"] }),
  ];
  const rig = await startScoopRig({ cone: [{ calls }], a: [spending(0)] });
  await rig.ask("Go");
  await rig.rest();
  expect(await rig.licks("scoop-wait")).toMatchObject([
    { line: "1 of 1 scoops finished.", title: "1 of 1 scoops finished, 1 failed" },
  ]);

  await rig.call("budgets.raise", { to: "scoop:a" });
  await rig.rest();
  const told = (await rig.licks("scoop-notify")).map(({ line }) => line);
  expect(told).toEqual(["[scoop A failed]", "[scoop A failed]", "[scoop A completed]"]);
});

test.each([
  ["usd", { budget: { usd: 0.000001 } }, {}],
  ["tokens", { budget: { tokens: 10 } }, {}],
  ["tokens", {}, { budgets: { day: { tokens: 10 } } }],
])("a one-shot that cannot afford its first request ends with budget-%s", async (measure, order, settings) => {
  const rig = await startPricedRig({ settings });
  const shell = rig.connect();
  await startOneShot(shell, rig.folder, "job", order);
  expect((await shell.call("delegate.answer", {})).failure.reason).toBe(`budget-${measure}`);
  expect(rig.model.requests).toEqual([]);
});

test("a dropped scoop's spend leaves cost, and stays in cost --all", async () => {
  const rig = await fanOut([scoop("Frugal", { budget: { usd: 0.6 } })]);
  await rig.call("scoops.drop", { to: "scoop:frugal" });
  expect(await rig.call("usage.cost", {})).toMatchObject({ totalUsd: 0, agents: [{ id: "cone" }] });
  const { totalUsd, agents } = await rig.call("usage.cost", { all: true });
  expect([totalUsd, agents[1].state]).toEqual([expect.closeTo(0.6), "dropped"]);
});

test("one Raise and continue takes up all that the budget stopped, and the cone's wait brings the real answers", async () => {
  const names = ["a", "b", "c"];
  const waiting = Promise.withResolvers();
  const work = () => waiting.promise.then(() => ({ calls: [calling("find", { glob: "*" })] }));
  const calls = [...names.map((name) => scoop(name)), calling("scoop_wait", { scoop_names: names })];
  const rig = await startScoopRig(
    { cone: [{ calls }], a: [work], b: [work], c: [work] },
    { settings: { budgets: { run: { turns: 5 } } } },
  );
  await rig.ask("Go");
  waiting.resolve();
  await rig.rest();
  expect((await rig.agents()).map(({ status }) => status)).toEqual(Array(4).fill("failed"));
  const unseen = await rig.licks("scoop-notify");

  await rig.call("budgets.raise", { to: "cone" });
  await rig.rest();
  expect((await rig.agents()).map(({ status }) => status)).toEqual(Array(4).fill("idle"));
  const [wait, ...more] = await rig.licks("scoop-wait");
  expect([wait.title, more]).toEqual(["3 of 3 scoops finished", []]);
  for (const name of names) expect(wait.body).toContain(`Answer of ${name}.`);
  // A failure that was in the conversation already is corrected, and the others are never told.
  expect((await rig.licks("scoop-notify")).map(({ title }) => title).sort()).toEqual(
    unseen.flatMap(({ title }) => [title, title.replace("failed", "continued")]).sort(),
  );
});
