import { expect, test } from "vitest";
import { forever, startRig } from "../../e2e/support/in-process.ts";

const HOUR_MS = 3_600_000;
const find = { name: "find", input: { glob: "*" } };
const worked = async (rig) => (await rig.entries()).at(-1).workedMs;
const taking = (rig, ms, step) => () => {
  rig.clock.advance(ms);
  return step;
};

test.each([
  ["quitting", (rig) => rig.restart(() => rig.clock.advance(HOUR_MS)), 10_000],
  // What it did after the last thing that it stored is unknown.
  ["a crash", (rig) => Promise.all([rig.crash(), rig.clock.advance(HOUR_MS)]), 7_000],
])("the time after %s is not time worked", async (_, close, workedMs) => {
  const rig = await startRig({ settings: { limits: { stallMs: 2 * HOUR_MS } } });
  rig.model.script(taking(rig, 5_000, { calls: [find] }), { hold: forever() }, taking(rig, 2_000, { text: "Done." }));
  const input = await rig.send("Go");
  await rig.model.request(1);
  rig.clock.advance(3_000);
  await close(rig);
  await rig.outcome(input);
  expect(await worked(rig)).toBe(workedMs);
});

test("nor is waiting for a person, and the window's count stands still meanwhile", async () => {
  const rig = await startRig();
  const ask = { name: "ask_user", input: { question: "Which?" } };
  rig.model.script(taking(rig, 5_000, { calls: [ask] }), { hold: forever() });
  await rig.send("Go");
  const { pending } = await rig.event(({ type }) => type === "asked");
  await rig.event(({ activity }) => activity?.startedAt === null);
  rig.clock.advance(HOUR_MS);
  await rig.restart();
  rig.clock.advance(HOUR_MS);
  await rig.call("pending.settle", { id: pending.id, allowed: true, text: "That" });
  await rig.model.request(1);
  expect((await rig.call("chat.open", { to: "cone" })).activity.startedAt).toBe(rig.clock.now() - 5_000);
  await rig.call("agent.stop", {});
  expect(await worked(rig)).toBe(5_000);
});

test("a retried run adds to its time, as it does to its steps and cost", async () => {
  const rig = await startRig();
  rig.model.script(taking(rig, 5_000, { text: "Cut", stop: "length" }), taking(rig, 2_000, { text: "Done." }));
  await rig.ask("Go");
  rig.clock.advance(HOUR_MS);
  await rig.outcome((await rig.call("agent.retry", {})).input);
  expect(await worked(rig)).toBe(7_000);
});
