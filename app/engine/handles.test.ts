import { expect, test } from "vitest";
import * as z from "zod";
import { forever } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";
import { ConversationBusy, InvocationEnded, openHandle } from "./handles.ts";

const say = (text) => ({ kind: "user", text });

/** Has the cone call a tool that lasts until the test finishes it, and gives the test that call's handles. */
async function holdCall(scripts = {}) {
  const rig = await startScoopRig({ cone: [{ calls: [calling("drive")] }], ...scripts });
  const { core } = rig.parlor();
  const [called, finished] = [Promise.withResolvers(), Promise.withResolvers()];
  const run = (_, call) => {
    called.resolve(call.invocation);
    call.signal.addEventListener("abort", () => finished.resolve({ text: "Stopped." }));
    return finished.promise;
  };
  core.features.add({
    tools: () => [{ name: "drive", description: "Drives.", input: z.object({}), effect: "change", run }],
  });
  await rig.call("scoops.spawn", { name: "A" });
  const input = await rig.send("Go");
  const invocation = await called.promise;
  const finish = () => {
    finished.resolve({ text: "Done." });
    return rig.outcome(input);
  };
  return {
    rig,
    core,
    finish,
    handleOn: (agent) => openHandle(core, invocation, agent),
    handle: openHandle(core, invocation, "scoop:a"),
  };
}

test("a submission goes from queued to placed to settled, and carries its call and root", async () => {
  const reply = Promise.withResolvers();
  const { core, handle } = await holdCall({ a: [() => reply.promise, { text: "Two." }] });
  const [first, second] = [handle.submit(say("One")), handle.submit(say("Two"))];
  expect([first.status(), second.status()]).toEqual(["placed", "queued"]);
  reply.resolve({ text: "One." });
  expect(await second.wait()).toMatchObject({ outcome: "done", answer: "Two." });
  expect([first.status(), second.status()]).toEqual(["settled", "settled"]);
  expect(core.inputs.get(second.input)).toMatchObject({
    sender: "cone",
    root: 1,
    cause: expect.stringMatching(/^\d+\.0$/),
  });
});

test("aborting a submission says whether it was in time", async () => {
  const { handle } = await holdCall({ a: [{ text: "One." }, { hold: forever() }] });
  const settled = handle.submit(say("One"));
  await settled.wait();
  const [placed, queued] = [handle.submit(say("Two")), handle.submit(say("Three"))];
  expect([queued.abort(), placed.abort(), settled.abort()]).toEqual(["aborted", "already_placed", "settled"]);
  expect((await queued.wait()).outcome).toBe("withdrawn");
});

test("submit can fail instead of queueing", async () => {
  const { core, handle } = await holdCall({ a: [{ hold: forever() }] });
  handle.submit(say("One"), { ifBusy: "fail" });
  expect(() => handle.submit(say("Two"), { ifBusy: "fail" })).toThrow(ConversationBusy);
  expect(core.inputs.queued("scoop:a")).toEqual([]);
});

test("abort withdraws what is queued, and returns when the agent is quiet", async () => {
  const { core, handle } = await holdCall({ a: [{ hold: forever() }] });
  const [running, queued] = [handle.submit(say("One")), handle.submit(say("Two"))];
  await handle.abort();
  expect([running.status(), queued.status(), core.runs.latest("scoop:a").state]).toEqual([
    "settled",
    "withdrawn",
    "stopped",
  ]);
});

test("abort and waitForIdle leave lasting scoops out, unless background is set", async () => {
  const { rig, core, handleOn } = await holdCall({ b: [{ hold: forever() }] });
  const { id } = await rig.call("cones.create", { name: "Other" });
  await rig.call("scoops.spawn", { to: id, name: "B", prompt: "Work" });
  const handle = handleOn(id);
  const stateOfScoop = () => core.runs.latest("scoop:b").state;

  const whenIdle = handle.waitForIdle({ background: true }).then(stateOfScoop);
  await handle.abort();
  await handle.waitForIdle();
  expect(stateOfScoop()).toBe("running");
  await handle.abort({ background: true });
  expect([stateOfScoop(), await whenIdle]).toEqual(["stopped", "stopped"]);
});

test("a handle expires with its call: pending and later uses throw, and committed inputs remain", async () => {
  const { core, handle, finish } = await holdCall({ a: [{ hold: forever() }] });
  const [running, queued] = [handle.submit(say("One")), handle.submit(say("Two"))];
  const pending = Promise.allSettled([running.wait(), handle.waitForIdle()]);
  await finish();

  for (const { reason } of await pending) expect(reason).toBeInstanceOf(InvocationEnded);
  for (const use of [() => handle.submit(say("Late")), queued.status, queued.abort])
    expect(use).toThrow(InvocationEnded);
  await expect(handle.abort()).rejects.toThrow(InvocationEnded);
  expect(core.runs.latest("scoop:a").state).toBe("running");
  expect(core.inputs.queued("scoop:a")).toMatchObject([{ body: { text: "Two" } }]);
});

test("a call that is stopped in the same transaction lands no work", async () => {
  const { core, handle } = await holdCall();
  core.store.transaction(() => {
    core.runs.update(core.runs.latest("cone").id, { state: "stopping" });
    expect(() => handle.submit(say("Late"))).toThrow(InvocationEnded);
  });
  expect(core.runs.latest("scoop:a")).toBeUndefined();
});
