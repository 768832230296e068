import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";

const overloaded = { error: { status: 529, type: "overloaded_error", message: "Overloaded" } };
const badKey = { error: { status: 401, type: "authentication_error", message: "invalid key" } };

async function sitOutCountdown(rig) {
  const { retry } = await rig.event((event) => event.type === "retry" && event.retry);
  const waitedMs = retry.at - rig.clock.now();
  rig.clock.advance(waitedMs);
  return waitedMs;
}

test("a transient error is retried three times with growing pauses, and then offers Retry", async () => {
  const rig = await startRig();
  rig.model.script(overloaded, overloaded, overloaded, overloaded, { text: "Back." });
  const input = await rig.send("Go");
  const pauses = [await sitOutCountdown(rig), await sitOutCountdown(rig), await sitOutCountdown(rig)];

  expect(pauses[0] < pauses[1] && pauses[1] < pauses[2]).toBe(true);
  expect(await rig.outcome(input)).toMatchObject({
    outcome: "failed",
    failure: { remedy: "retry", detail: expect.stringContaining("Overloaded") },
  });
  expect((await rig.outcome((await rig.call("agent.retry", {})).input)).answer).toBe("Back.");
  await expect(rig.call("agent.retry", {})).rejects.toThrow("no failed or stopped run");
});

test("retry-after sets the countdown, and Stop ends it", async () => {
  const rig = await startRig();
  const limited = { error: { status: 429, type: "rate_limit_error", headers: { "retry-after": "42" } } };
  rig.model.script(limited, limited);
  const input = await rig.send("Go");
  expect(await sitOutCountdown(rig)).toBe(42_000);
  await rig.event((event) => event.type === "retry" && event.retry);
  await rig.call("agent.stop", {});
  expect((await rig.outcome(input)).outcome).toBe("stopped");
  expect(rig.model.requests).toHaveLength(2);
});

test("choosing another model ends the countdown that the last one asked for", async () => {
  const rig = await startRig();
  rig.model.script({ error: { status: 429, type: "rate_limit_error", headers: { "retry-after": "540" } } });
  const input = await rig.send("Go");
  await rig.event((event) => event.type === "retry" && event.retry);
  await rig.call("agent.configure", { model: "chat/other" });
  expect((await rig.outcome(input)).outcome).toBe("done");
  expect(rig.model.requests[1].model).toBe("other");
});

test("a stream that goes silent is retried, and its half reply is not sent back", async () => {
  const rig = await startRig({ settings: { limits: { stallMs: 5_000 } } });
  rig.model.script({ text: "Half", hold: forever() }, { text: "Whole." });
  const input = await rig.send("Go");
  await rig.event(({ type }) => type === "draft");
  rig.clock.advance(5_000);
  await sitOutCountdown(rig);
  expect((await rig.outcome(input)).answer).toBe("Whole.");
  expect(rig.model.requests[1].raw).toEqual(rig.model.requests[0].raw);
});

test.each(["close", "reset", "error-event"])("a stream cut by %s is never taken for an answer", async (cut) => {
  const rig = await startRig();
  rig.model.script({ text: "Half", cut }, { text: "Whole." });
  const input = await rig.send("Go");
  await sitOutCountdown(rig);
  expect(await rig.outcome(input)).toEqual({ outcome: "done", answer: "Whole." });
});

test.each([
  ["a rejected key", badKey, "settings"],
  ["an unknown model", { error: { status: 404, type: "not_found_error", message: "model: nope" } }, "model"],
  ["a content filter", { text: "No.", stop: "refusal" }, "drop-turn"],
  ["a reply cut for length", { text: "And then", stop: "length" }, "continue"],
  ["any other refusal", { error: { status: 400, type: "invalid_request_error", message: "Odd." } }, "retry"],
])("%s fails at once with its remedy", async (_, step, remedy) => {
  const rig = await startRig();
  rig.model.script(step);
  expect(await rig.ask("Go")).toMatchObject({ outcome: "failed", failure: { remedy } });
  expect(rig.model.requests).toHaveLength(1);
  expect((await rig.call("cones.list", {})).cones[0].status).toBe("failed");
});

test.each([
  ["Retry", (rig) => rig.call("agent.retry", {})],
  ["the next message", (rig) => rig.send("Fixed it")],
])("inputs queued behind a failure that only the user can mend are held until %s", async (_, mend) => {
  const rig = await startRig();
  const queued = Promise.withResolvers();
  rig.model.script(() => queued.promise.then(() => badKey));
  await rig.send("Go");
  const later = await rig.send("Later", { delivery: "follow-up" });
  queued.resolve();
  expect(await rig.outcome(later)).toMatchObject({ outcome: "held", failure: { remedy: "settings" } });

  await rig.restart();
  expect((await rig.call("chat.open", { to: "cone" })).queue).toMatchObject([{ text: "Later", held: true }]);
  expect(rig.model.requests).toHaveLength(1);
  await mend(rig);
  expect((await rig.outcome(later)).outcome).toBe("done");
});

test("dropping a refused turn forks before it and returns its prompt", async () => {
  const rig = await startRig();
  rig.model.script({ text: "Fine." }, { calls: [bash("true")] }, { calls: [bash("touch never")], stop: "refusal" });
  await rig.ask("First");
  await rig.ask("Second");
  expect(await rig.call("rewind.apply", { keepFiles: true })).toMatchObject({ prompt: { text: "Second" } });
  await rig.ask("Third");
  expect(rig.model.requests[3].messages.map(({ text }) => text)).toEqual(["First", "Fine.", "Third"]);
});

test("the very first turn can be dropped too", async () => {
  const rig = await startRig();
  rig.model.script({ stop: "refusal" });
  await rig.ask("First");
  await rig.call("rewind.apply", { keepFiles: true });
  await rig.ask("Second");
  expect(rig.model.requests[1].messages.map(({ text }) => text)).toEqual(["Second"]);
  expect(rig.model.requests[1].system).toBe(rig.model.requests[0].system);
});

test("without a provider the run asks for Settings, and Retry works once there is one", async () => {
  const rig = await startRig({ configured: false });
  expect((await rig.ask("Go")).failure.remedy).toBe("settings");
  await rig.call("providers.save", { id: "anthropic", api: "anthropic", baseUrl: rig.model.url, key: rig.model.key });
  expect((await rig.outcome((await rig.call("agent.retry", {})).input)).answer).toBe("Done.");
});

test("a model that never stops is halted at limits.maxRounds unless the user says to go on, and can be continued", async () => {
  const rig = await startRig({ settings: { limits: { maxRounds: 3 } }, respond: () => ({ calls: [bash("true")] }) });
  async function declined(input: number) {
    const { pending } = await rig.event(({ type }) => type === "asked");
    await rig.call("pending.settle", { id: pending.id, allowed: false });
    return rig.outcome(input);
  }
  expect((await declined(await rig.send("Go"))).failure).toMatchObject({ reason: "max-rounds", remedy: "continue" });
  expect(rig.model.requests).toHaveLength(3);
  await declined((await rig.call("agent.retry", {})).input);
  expect(rig.model.requests).toHaveLength(6);
});

test("a model that is cut off in every reply is not asked for ever", async () => {
  const rig = await startRig({ respond: () => ({ calls: [bash("true")], stop: "length" }) });
  expect((await rig.ask("Go")).failure.remedy).toBe("continue");
  expect(rig.model.requests).toHaveLength(3);
});
