import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { failureAfter, MODEL, spending, startPricedRig, totalUsd } from "../../e2e/support/spending.ts";

const HOUR_MS = 3_600_000;

test("a run stops at its budget with a named reason, and its last request is capped at what remained", async () => {
  const rig = await startPricedRig({ settings: { budgets: { run: { usd: 1 } } }, respond: spending(0.4) });
  const { outcome, failure } = await rig.ask("Go");
  expect(outcome).toBe("failed");
  expect(failure).toMatchObject({ reason: "budget-usd", remedy: "raise", raise: { to: 2 } });
  expect(failure.message).toBe("Stopped at this task's budget ($1.00 of $1.00 spent).");
  expect(failure.detail).toContain("read the results of find");
  expect(rig.model.requests.map(({ body }) => body.max_tokens)).toEqual([10_000, 6_000, 2_000]);
  expect((await rig.entries()).at(-1).cost).toEqual({
    usd: expect.closeTo(1),
    assumedUsd: 0,
    requests: 3,
    unpriced: 0,
  });
});

test.each([
  ["turns", 3, 3],
  ["tokens", 30_000, 3],
])("a budget of %s stops a run too", async (measure, limit, requests) => {
  const respond = () => ({ ...spending(0)({ body: { max_tokens: 1 } }), usage: { input: 9_000, output: 500 } });
  const rig = await startPricedRig({ settings: { budgets: { run: { [measure]: limit } } }, respond });
  expect((await rig.ask("Go")).failure.reason).toBe(`budget-${measure}`);
  expect(rig.model.requests).toHaveLength(requests);
});

test("a reply that the budget cut short is kept, and ends the run for that reason", async () => {
  const rig = await startPricedRig({ settings: { budgets: { run: { usd: 0.1 } } } });
  rig.model.script({ text: "The first half", stop: "length", usage: { output: 1_000 } });
  expect(await rig.ask("Go")).toMatchObject({ answer: "The first half", failure: { reason: "budget-usd" } });
  expect(await failureAfter(rig, "budgets.raise")).toBeUndefined();
});

test("Retry does not pass a budget, Raise and continue does, and the next task has the budget as it is set", async () => {
  const rig = await startPricedRig({ settings: { budgets: { run: { turns: 2 } } }, respond: spending(0.1) });
  await expect(rig.call("budgets.raise", {})).rejects.toThrow("was not stopped by a budget");
  await rig.ask("Go");
  expect((await failureAfter(rig, "agent.retry")).reason).toBe("budget-turns");
  expect(rig.model.requests).toHaveLength(2);
  expect((await failureAfter(rig, "budgets.raise")).message).toContain("4 model calls of 4");
  await rig.ask("Something else");
  expect(rig.model.requests).toHaveLength(6);
});

test("a day's budget outlasts a dropped turn, is raised only for today, and starts afresh at local midnight", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { turns: 2 } } }, respond: spending(0.1) });
  await rig.ask("Go");
  await failureAfter(rig, "budgets.raise");
  await rig.call("rewind.apply", { keepFiles: true });
  const midnight = new Date(rig.clock.now()).setHours(24, 0, 0, 0);
  rig.clock.advance(midnight - rig.clock.now() - 1);
  await rig.ask("Again");
  expect(rig.model.requests).toHaveLength(4);
  rig.clock.advance(1);
  await rig.ask("Good morning");
  expect(rig.model.requests).toHaveLength(6);
});

test.each([
  ["short replies", 0.3],
  ["replies as long as they may be", Infinity],
])("sixteen runaways with %s stop within one request of their budget, also after a restart", async (_, usd) => {
  const all = Promise.withResolvers();
  let dearest = 0;
  const rig = await startPricedRig({
    settings: { budgets: { day: { usd: 10 } } },
    async respond(request) {
      // Until twelve are out at once, which is as many as can reserve.
      if (rig.model.requests.length >= 12) all.resolve();
      await all.promise;
      const step = spending(usd)(request);
      dearest = Math.max(dearest, step.usage.output / 10_000);
      return step;
    },
  });
  const cones = [];
  for (let index = 0; index < 16; index++) cones.push((await rig.call("cones.create", { name: `C${index}` })).id);
  const results = await Promise.all(cones.map((to) => rig.ask("Go", { to })));
  expect(results.map(({ failure }) => failure.reason)).toEqual(Array(16).fill("budget-usd"));
  const spent = await totalUsd(rig);
  expect(spent).toBeGreaterThan(9.99);
  expect(spent).toBeLessThanOrEqual(10 + dearest);

  const requests = rig.model.requests.length;
  await rig.crash();
  for (const to of cones) await rig.outcome((await rig.call("agent.retry", { to })).input);
  expect(rig.model.requests).toHaveLength(requests);
  expect(await totalUsd(rig)).toBe(spent);
});

test("a request waits while only a reservation is in its way, and is not charged for a crash meanwhile", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { usd: 1.5 } } } });
  const { id: to } = await rig.call("cones.create", { name: "Second" });
  rig.model.script({ text: "Thinking", hold: forever() });
  const first = await rig.send("One");
  await rig.model.request(0);
  const second = await rig.send("Two", { to });
  const waiting = rig.parlor().core.store.sql("SELECT run FROM resting_runs");
  await expect.poll(() => waiting.all(), { timeout: 20_000 }).toHaveLength(1);
  await rig.crash();
  expect((await rig.outcome(first)).outcome).toBe("done");
  expect((await rig.outcome(second)).outcome).toBe("done");
  const { agents } = await rig.call("usage.cost", {});
  expect(agents.map(({ requests }) => requests)).toEqual([2, 1]);
});

test.each([
  ["Stop", (rig) => rig.call("agent.stop", {})],
  ["a crash", (rig) => rig.crash()],
  ["quitting", (rig) => rig.restart()],
])("a request cut off by %s is charged its estimate, once", async (_, cut) => {
  const rig = await startPricedRig({ respond: spending(0), settings: { budgets: { run: { turns: 1 } } } });
  rig.model.script({ text: "So far", hold: forever() });
  const input = await rig.send("Go");
  await rig.model.request(0);
  await cut(rig);
  await rig.outcome(input);
  await rig.crash();
  const [cone] = (await rig.call("usage.cost", {})).agents;
  expect(cone).toMatchObject({ requests: 1, outputTokens: 8_192, usd: expect.closeTo(0.8192) });
  expect(cone.inputTokens).toBeGreaterThan(100);
});

test("a refused request costs nothing, even with a crash before its retry, and one that broke off is charged", async () => {
  const rig = await startPricedRig();
  const restarted = Promise.withResolvers();
  rig.model.script(
    { error: { status: 503 } },
    { text: "So", hold: restarted.promise, cut: "close" },
    { text: "Done", usage: { output: 0 } },
  );
  const input = await rig.send("Go");
  await rig.event(({ retry }) => retry);
  await rig.crash();
  restarted.resolve();
  await rig.event(({ retry }) => retry);
  rig.clock.advance(1_000);
  await rig.outcome(input);
  expect((await rig.call("usage.cost", {})).agents[0]).toMatchObject({ requests: 2, outputTokens: 8_192 });
});

test("a provider that reports no usage is charged by estimate", async () => {
  const rig = await startPricedRig();
  rig.model.script({ text: "x".repeat(3_500), usage: { input: 0, output: 0 } });
  await rig.ask("Go");
  const [cone] = (await rig.call("usage.cost", {})).agents;
  expect(cone.inputTokens).toBeGreaterThan(100);
  expect(cone.outputTokens).toBeGreaterThanOrEqual(1_000);
});

test("summaries count, and one that a crash cut off is charged", async () => {
  const rig = await startPricedRig({ respond: () => ({ text: "word ".repeat(4_000) }) });
  for (let turn = 0; turn < 4; turn++) await rig.ask(`Turn ${turn}`);
  const restarted = Promise.withResolvers();
  rig.model.script({ text: "Sum", hold: forever() }, { text: "Summary", hold: restarted.promise });
  rig.call("context.compact", {}).catch(() => {});
  await rig.model.request(4);
  await rig.crash();
  restarted.resolve();
  await rig.event(({ entry }) => entry?.kind === "summary");
  expect((await rig.call("usage.cost", {})).agents[0].requests).toBe(6);
});

test("time runs from the first request, leaves out parked time, and cuts a command short", async () => {
  const rig = await startPricedRig({ settings: { limits: { maxRounds: 2 }, budgets: { run: { ms: 60_000 } } } });
  rig.model.script(spending(0), spending(0), {
    calls: [bash("echo started; sleep 1000"), { name: "write", input: { path: "late", content: "" } }],
  });
  const input = await rig.send("Go");
  const { pending } = await rig.event(({ type }) => type === "asked");
  rig.clock.advance(HOUR_MS);
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  await rig.event(({ output }) => output?.includes("started"));
  rig.clock.advance(60_000);

  const { failure } = await rig.outcome(input);
  expect(failure).toMatchObject({ reason: "budget-ms", message: expect.stringContaining("1 minute of 1 minute") });
  expect(existsSync(join(rig.folder, "late"))).toBe(false);
  await rig.crash();
  expect((await failureAfter(rig, "agent.retry")).reason).toBe("budget-ms");
  expect(await failureAfter(rig, "budgets.raise")).toBeUndefined();
});

test("a round is still two commits, its charge sharing the reply's", async () => {
  const rig = await startPricedRig({ settings: { budgets: { run: { turns: 6 } } }, respond: spending(0) });
  await rig.ask("Warm up");
  rig.model.script(() => {
    void rig.crashAtCommit(2 * 3).then(crashed.resolve);
    return spending(0)({ body: { max_tokens: 1 } });
  });
  const crashed = Promise.withResolvers();
  const input = await rig.send("Go");
  await crashed.promise;
  await rig.outcome(input);
  // Three rounds before the crash, one request that it may have cut off, and two more.
  expect(rig.model.requests).toHaveLength(6 + 3 + 2);
});

test("a budget in dollars does not stop a free model", async () => {
  const rig = await startPricedRig({ settings: { model: "chat/qwen3", budgets: { day: { usd: 0 } } } });
  expect((await rig.ask("Go")).outcome).toBe("done");
  await rig.call("agent.configure", { model: MODEL });
  expect((await rig.ask("Go")).failure.reason).toBe("budget-usd");
});
