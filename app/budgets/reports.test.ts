import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { MODEL, spending, startPricedRig } from "../../e2e/support/spending.ts";
import { openStore } from "../store/store.ts";
import { localDay, nextMidnight } from "./local-day.ts";
import { setAgentBudget } from "./scopes.ts";

const costing = (usd) => ({ text: "Done.", usage: { input: 1_000, cacheRead: 750, output: usd * 10_000 } });

test("cost lists live agents, and with all, archived and deleted ones too", async () => {
  const rig = await startPricedRig({ respond: () => costing(1) });
  for (const name of ["Old", "Gone"]) await rig.call("cones.create", { name });
  for (const to of ["Cone", "Old", "Gone"]) await rig.ask("Go", { to });
  await rig.call("cones.archive", { to: "Old", archived: true });
  await rig.call("cones.delete", { to: "Gone" });
  expect(await rig.call("usage.cost", {})).toMatchObject({
    totalUsd: 1,
    agents: [{ id: "cone", name: "Cone", source: "cone", usd: 1, inputTokens: 1_000, outputTokens: 10_000 }],
  });
  const { totalUsd, agents } = await rig.call("usage.cost", { all: true });
  expect(totalUsd).toBe(3);
  expect(agents.map(({ name, state }) => `${name} ${state}`)).toEqual(["Cone live", "Old archived", "Gone dropped"]);
});

test("the report has every day of its period, and only what was spent in it", async () => {
  const rig = await startPricedRig();
  for (const usd of [4, 2, 1]) {
    rig.clock.advance(2 * 24 * 3_600_000);
    rig.model.script(costing(usd));
    await rig.ask("Go");
  }
  const { days, total, cones, models } = await rig.call("usage.report", { days: 4 });
  expect(days.map(({ usd }) => usd)).toEqual([0, 2, 0, 1]);
  expect(total).toMatchObject({ usd: 3, inputTokens: 2_000, cacheReadTokens: 1_500 });
  expect([...cones, ...models]).toMatchObject([
    { name: "Cone", usd: 3 },
    { id: MODEL, usd: 3 },
  ]);
});

test("models have their price, and the speed that was measured", async () => {
  const rig = await startPricedRig();
  rig.model.script(() => {
    rig.clock.advance(2_000);
    return { text: "Done.", usage: { output: 150 } };
  });
  await rig.ask("Go");
  const { models } = await rig.call("usage.models", {});
  const of = (id) => models.find((model) => model.id === id);
  expect(of(MODEL)).toMatchObject({ usdPerMillion: { output: 100 }, tokensPerSecond: 75, thinking: true });
  expect(of("openai/gpt-6.2-sol")).toMatchObject({ usdPerMillion: null, tokensPerSecond: null });
});

test("saving budgets changes only what differs, keeps comments, and can take a default away", async () => {
  const rig = await startPricedRig();
  await rig.restart(() => writeFileSync(rig.home.settings, '{ "budgets": {\n// Enough\n"run": { "usd": 2 } } }'));
  await rig.call("budgets.save", { budgets: { run: { usd: 3 }, day: { usd: null } } });
  const text = readFileSync(rig.home.settings, "utf8");
  expect(text).toContain("// Enough");
  expect(text).not.toContain("licksPerDay");
  expect((await rig.call("budgets.read", {})).budgets).toEqual({
    run: { usd: 3 },
    day: { usd: null },
    licksPerDay: { usd: 5, turns: 2000 },
    licks: {},
  });
  await expect(rig.call("budgets.save", { budgets: { run: { usd: -1 } } })).rejects.toThrow("usd");
});

test("an agent's own budget covers all its tasks, and those of an agent within it", async () => {
  const rig = await startPricedRig({ respond: spending(0) });
  const { id } = await rig.call("cones.create", { name: "Nested" });
  await rig.restart(() => {
    const store = openStore({ file: rig.home.database });
    setAgentBudget({ store }, "cone", { turns: 3 });
    setAgentBudget({ store }, id, { turns: 2 }, "cone");
    store.close();
  });
  expect((await rig.ask("Go", { to: id })).failure.message).toContain("the budget of Nested (2 model calls");
  expect((await rig.ask("Go", { to: "cone" })).failure.message).toContain("the budget of Cone (3 model calls");
  expect(rig.model.requests).toHaveLength(3);
});

test("a day is the local one, also when a clock change makes it 23 hours long", () => {
  vi.stubEnv("TZ", "America/Los_Angeles");
  onTestFinished(() => vi.unstubAllEnvs());
  const midnight = Date.UTC(2027, 2, 14, 8);
  expect([localDay(midnight - 1), localDay(midnight)]).toEqual(["2027-03-13", "2027-03-14"]);
  expect(nextMidnight(midnight) - midnight).toBe(23 * 3_600_000);
  expect(localDay(nextMidnight(midnight), 1)).toBe("2027-03-14");
});
