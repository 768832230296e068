import { expect, test } from "vitest";
import { licksIn } from "../../e2e/support/licks.ts";
import { editSettings, spending, startPricedRig } from "../../e2e/support/spending.ts";

const DAY_MS = 24 * 3_600_000;
const ending = async (rig) => (await rig.event(({ entry }) => entry?.kind === "end")).entry;
const waiting = async (rig) => (await rig.call("host.open", {})).problems;

function fire(rig, source, more = {}) {
  const { outbox } = rig.parlor().licks;
  const event = { agent: "cone", source, title: source, line: "Due", chain: { origin: `cron:${source}` }, ...more };
  outbox.transaction(() => outbox.channel("bell", {}).raise(event));
}

async function spendTheLicks(budgets) {
  const rig = await startPricedRig({ settings: { budgets } });
  fire(rig, "brief");
  await ending(rig);
  fire(rig, "brief");
  return rig;
}

test("a lick waits for the next day, across a restart, while the user's messages go past it", async () => {
  const rig = await spendTheLicks({ licksPerDay: { turns: 1 } });
  expect(await waiting(rig)).toEqual([expect.stringContaining("today's budget for licks")]);
  rig.model.script(spending(0));
  expect((await rig.ask("Hello")).outcome).toBe("done");
  await rig.restart();
  expect(licksIn(rig.model.requests.at(-1))).toHaveLength(1);

  rig.clock.advance(DAY_MS);
  expect((await ending(rig)).outcome).toBe("done");
  expect(licksIn(rig.model.requests.at(-1))).toHaveLength(2);
  expect((await rig.entries()).filter(({ failure }) => failure)).toEqual([]);
  expect(await waiting(rig)).toEqual([]);
});

test("a waiting lick that Stop withdraws is no longer announced", async () => {
  const rig = await spendTheLicks({ licksPerDay: { turns: 1 } });
  await rig.event(({ problems }) => problems?.length === 1);
  await rig.call("agent.stop", {});
  await rig.event(({ problems }) => problems?.length === 0);
  expect(rig.model.requests).toHaveLength(1);
});

test("nor is one that its source takes back", async () => {
  const rig = await spendTheLicks({ licksPerDay: { turns: 1 } });
  await rig.event(({ problems }) => problems?.length === 1);
  const { outbox } = rig.parlor().licks;
  outbox.transaction(() => outbox.withdraw("lk-2", "No longer due."));
  await rig.event(({ problems }) => problems?.length === 0);
  expect(rig.model.requests).toHaveLength(1);
});

test("one lick's budget holds only that lick, until it is raised in settings.json", async () => {
  const rig = await spendTheLicks({ licks: { Brief: { turns: 1 } } });
  fire(rig, "backup");
  await ending(rig);
  expect(licksIn(rig.model.requests[1]).at(-1)).toContain('source="backup"');
  editSettings(rig, { budgets: { licks: { brief: { turns: 2 } } } });
  expect((await ending(rig)).outcome).toBe("done");
  expect(licksIn(rig.model.requests[2]).at(-1)).toContain('source="brief"');
  const { origins } = await rig.call("usage.report", { days: 2 });
  expect(Object.fromEntries(origins.map(({ id, requests }) => [id, requests]))).toEqual({
    "cron:brief": 2,
    "cron:backup": 1,
  });
});

test("a lick whose run lost the last of a budget to another is run again the next day", async () => {
  const rig = await startPricedRig({ settings: { budgets: { licksPerDay: { turns: 1 } } } });
  const { id } = await rig.call("cones.create", { name: "Other" });
  await rig.call("chat.open", { to: id });
  fire(rig, "first");
  fire(rig, "second", { agent: id });
  expect([(await ending(rig)).outcome, (await ending(rig)).outcome].sort()).toEqual(["done", "failed"]);
  rig.clock.advance(DAY_MS);
  expect((await ending(rig)).outcome).toBe("done");
  expect(rig.model.requests).toHaveLength(2);
});

test("a lick's run that goes in circles stops without asking, and can be continued", async () => {
  const rig = await startPricedRig({ settings: { limits: { maxRounds: 2 } }, respond: spending(0) });
  fire(rig, "brief");
  expect((await ending(rig)).failure.reason).toBe("max-rounds");
  await rig.call("agent.retry", {});
  await ending(rig);
  expect(rig.model.requests).toHaveLength(4);
});

/** Sixteen cones that all carry on from one message of the user's. */
async function fanOut(settings) {
  const rig = await startPricedRig({ settings, respond: spending(0.3) });
  rig.model.script({ text: "Off they go.", usage: { output: 0 } });
  const root = await rig.send("Fan out");
  await ending(rig);
  const cones = [];
  for (let index = 0; index < 16; index++) cones.push((await rig.call("cones.create", { name: `C${index}` })).id);
  for (const to of cones) await rig.call("chat.open", { to });
  for (const agent of cones) fire(rig, agent, { agent, chain: { root, origin: "user" } });
  return { rig, cones, root };
}

test("sixteen agents share their root's budget, and what that root sends afterwards waits", async () => {
  const { rig, cones, root } = await fanOut({ budgets: { run: { usd: 5 } } });
  for (const _ of cones) expect((await ending(rig)).failure.reason).toBe("budget-usd");
  const { totalUsd } = await rig.call("usage.cost", {});
  expect(totalUsd).toBeGreaterThan(4.99);
  expect(totalUsd).toBeLessThanOrEqual(5.3);

  const requests = rig.model.requests.length;
  fire(rig, "report", { agent: cones[0], chain: { root, origin: "user" } });
  await rig.crash();
  expect(await waiting(rig)).toEqual([expect.stringContaining("this task's budget")]);
  expect(rig.model.requests).toHaveLength(requests);
});

test("one answer settles the question for every agent under a root", async () => {
  const { rig, cones } = await fanOut({ limits: { maxRounds: 5 }, budgets: { day: { usd: null } } });
  for (const _ of cones) await rig.event(({ type }) => type === "asked");
  const pending = await rig.call("pending.list", {});
  const { id } = pending.find(({ question }) => question.reason === "root-rounds");
  await rig.call("pending.settle", { id, allowed: false });
  const left = await rig.call("pending.list", {});
  expect(pending.length - left.length).toBeGreaterThan(1);
  expect(left.filter(({ question }) => question.reason === "root-rounds")).toEqual([]);
});
