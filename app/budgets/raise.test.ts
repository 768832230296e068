import { expect, test } from "vitest";
import { forever } from "../../e2e/support/in-process.ts";
import { editSettings, failureAfter, spending, startPricedRig } from "../../e2e/support/spending.ts";

const offered = async (rig, to) => rig.call("budgets.offer", { to });
const another = async (rig, name) => (await rig.call("cones.create", { name })).id;

test("a raise counts what a request that was still open has been charged since the stop", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { tokens: 40_000 } } } });
  const to = await another(rig, "Busy");
  const finish = Promise.withResolvers();
  rig.model.script({ text: "Done.", hold: finish.promise, usage: { input: 5_000, output: 30_000 } });
  const open = await rig.send("Work", { to });
  await rig.model.request(0);
  expect((await rig.ask("word ".repeat(60_000))).failure.reason).toBe("budget-tokens");
  finish.resolve();
  await rig.outcome(open);
  expect(await failureAfter(rig, "budgets.raise")).toBeUndefined();
});

test("a raise leaves room beside a request that is still open", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { tokens: 40_000 } } } });
  rig.model.script({ hold: forever() });
  await rig.send("Work", { to: await another(rig, "Busy") });
  await rig.model.request(0);
  await rig.ask("word ".repeat(60_000));
  expect(await failureAfter(rig, "budgets.raise")).toBeUndefined();
});

test("a raise continues every cone that the budget stopped, with room for each, and by what was offered", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { turns: 1 } } } });
  await rig.ask("Spend it");
  const cones = ["cone", await another(rig, "B"), await another(rig, "C")];
  const inputs = [];
  for (const to of cones) inputs.push(await rig.send("Go", { to }));
  for (const input of inputs) expect((await rig.outcome(input)).outcome).toBe("failed");

  expect(await offered(rig)).toMatchObject({ raise: { to: 4 }, others: 2 });
  await rig.call("budgets.raise", {});
  for (const input of inputs) expect((await rig.outcome(input)).outcome).toBe("done");
  expect((await rig.call("budgets.read", {})).today[0].limits.turns).toBe(4);
});

test("a raise starts from the setting as it is now, and raises nothing once there is room", async () => {
  const rig = await startPricedRig({ settings: { budgets: { day: { turns: 2 } } }, respond: spending(0) });
  await rig.ask("Go");
  editSettings(rig, { budgets: { day: { turns: 1 } } });
  await expect.poll(async () => (await rig.call("budgets.read", {})).budgets.day.turns, { timeout: 20_000 }).toBe(1);
  await failureAfter(rig, "budgets.raise");
  expect(rig.model.requests).toHaveLength(3);

  rig.clock.advance(24 * 3_600_000);
  expect((await offered(rig)).raise).toBeNull();
  expect((await failureAfter(rig, "budgets.raise")).message).toContain("1 model call of 1");
});
