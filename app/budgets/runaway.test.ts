import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { startOneShot } from "../../e2e/support/one-shots.ts";
import { spending } from "../../e2e/support/spending.ts";

const endless = { settings: { limits: { maxRounds: 2 } }, respond: spending(0) };
const asked = async (rig) => (await rig.event(({ type }) => type === "asked")).pending;
const missing = { calls: [{ name: "read", input: { path: "missing" } }] };

test("a yes at limits.maxRounds allows as many rounds again, and the question outlasts a crash", async () => {
  const rig = await startRig(endless);
  await rig.send("Go");
  const { id, question } = await asked(rig);
  expect(question).toMatchObject({ kind: "check-in", reason: "max-rounds" });
  await rig.crash();
  expect(await rig.call("pending.list", {})).toMatchObject([{ id }]);
  await rig.call("pending.settle", { id, allowed: true });
  expect((await asked(rig)).id).not.toBe(id);
  expect(rig.model.requests).toHaveLength(4);
  expect((await rig.call("usage.cost", {})).agents[0].requests).toBe(4);
});

test.each([
  ["with a yes", (rig, id) => rig.call("pending.settle", { id, allowed: true, text: "Try the other way" })],
  ["with a no", (rig, id) => rig.call("pending.settle", { id, allowed: false, text: "Try the other way" })],
  ["in the composer", (rig) => rig.send("Try the other way")],
])("an answer typed %s becomes one steer", async (_, answer) => {
  const rig = await startRig(endless);
  const input = await rig.send("Go");
  const { id } = await asked(rig);
  rig.model.script({ text: "Found it." });
  await answer(rig, id);
  expect((await rig.outcome(input)).answer).toBe("Found it.");
  expect(rig.model.requests[2].messages.at(-1).text).toContain("Try the other way");
  expect((await rig.entries()).filter(({ delivery }) => delivery === "steer")).toHaveLength(1);
});

test("Stop ends a run that is asking, and takes its question away", async () => {
  const rig = await startRig({ ...endless, settings: { limits: { maxRounds: 1 } } });
  const input = await rig.send("Go");
  expect((await asked(rig)).question.summary).toContain("the model 1 time without");
  await rig.call("agent.stop", {});
  expect((await rig.outcome(input)).outcome).toBe("stopped");
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("one call failing five times asks, even with reads between", async () => {
  const rig = await startRig({
    respond: () => ({ calls: [...missing.calls, { name: "find", input: { glob: "*" } }] }),
  });
  const input = await rig.send("Go");
  const { id, question } = await asked(rig);
  expect(question.summary).toBe("The same read call has failed 5 times.");
  expect(rig.model.requests).toHaveLength(5);
  await rig.call("pending.settle", { id, allowed: false });
  expect((await rig.outcome(input)).failure.reason).toBe("repeated-failure");
});

test("a call that fails between changes is not a loop", async () => {
  const rig = await startRig();
  rig.model.script(...Array(6).fill({ calls: [bash("true"), ...missing.calls] }));
  expect((await rig.ask("Go")).outcome).toBe("done");
});

test("ten times limits.maxRounds under one root asks too", async () => {
  const rig = await startRig(endless);
  await rig.send("Go");
  let pending = await asked(rig);
  while (pending.question.reason === "max-rounds") {
    await rig.call("pending.settle", { id: pending.id, allowed: true });
    pending = await asked(rig);
  }
  expect(pending.question.reason).toBe("root-rounds");
  expect(rig.model.requests).toHaveLength(20);
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  expect((await asked(rig)).question.reason).toBe("max-rounds");
});

test("a one-shot that may not escalate stops with the reason instead of asking", async () => {
  const rig = await startRig(endless);
  const shell = rig.connect();
  await startOneShot(shell, rig.folder, "job", { noEscalate: true });
  expect(await shell.call("delegate.answer", {})).toMatchObject({ failure: { reason: "max-rounds" } });
  expect(rig.events.filter(({ type }) => type === "asked")).toEqual([]);
});
