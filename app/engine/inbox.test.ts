import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { MAX_MESSAGE_CHARS, MAX_QUEUED_INPUTS } from "../contract/limits.ts";

const said = (request) => request.messages.map(({ role, text }) => `${role}: ${text}`);
const users = (entries) => entries.filter(({ kind }) => kind === "user").map(({ text, delivery }) => [text, delivery]);

test("a message gets its answer", async () => {
  const rig = await startRig();
  rig.model.script({ thinking: "Hm.", text: "Hello." });
  expect(await rig.ask("Hi")).toEqual({ outcome: "done", answer: "Hello." });
  expect((await rig.entries()).map(({ kind }) => kind)).toEqual(["user", "assistant", "end"]);
});

test("a steer is read once the running tool finishes, and a follow-up after the run", async () => {
  const rig = await startRig();
  rig.model.script(
    { calls: [bash("echo ready; until [ -e go ]; do sleep 0.01; done")] },
    { text: "One." },
    { text: "Two." },
  );
  const first = await rig.send("Start");
  await rig.event((event) => event.type === "running" && event.output.includes("ready"));
  const later = await rig.send("Later", { delivery: "follow-up" });
  const steer = await rig.send("Now");
  writeFileSync(join(rig.folder, "go"), "");

  expect(await Promise.all([first, steer, later].map(rig.outcome))).toMatchObject([
    { answer: "One." },
    { answer: "One." },
    { answer: "Two." },
  ]);
  expect(rig.model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "result", "user"]);
  expect(said(rig.model.requests[1]).at(-1)).toBe("user: Now");
  expect(users(await rig.entries())).toEqual([
    ["Start", undefined],
    ["Now", "steer"],
    ["Later", "follow-up"],
  ]);
});

test("a steer that comes during the final answer keeps the run going", async () => {
  const rig = await startRig();
  const finish = Promise.withResolvers();
  rig.model.script({ text: "Almost.", hold: finish.promise }, { text: "That too." });
  const first = await rig.send("Start");
  await rig.model.request(0);
  await rig.send("One more thing");
  finish.resolve();
  expect((await rig.outcome(first)).answer).toBe("That too.");
  expect((await rig.entries()).filter(({ kind }) => kind === "end")).toHaveLength(1);
});

test("a queued message can be taken back, but not a delivered one", async () => {
  const rig = await startRig();
  const finish = Promise.withResolvers();
  rig.model.script({ text: "Done.", hold: finish.promise });
  const first = await rig.send("Start");
  await rig.model.request(0);
  const second = await rig.send("Oops");
  const waiting = rig.outcome(second);

  expect(await rig.call("input.withdraw", { input: second })).toEqual({ text: "Oops" });
  expect((await waiting).outcome).toBe("withdrawn");
  await expect(rig.call("input.withdraw", { input: first })).rejects.toThrow("already delivered");
  finish.resolve();
  await rig.outcome(first);
  expect(rig.model.requests).toHaveLength(1);
});

test("the same request id joins the first input, even after a crash, and other text is an error", async () => {
  const rig = await startRig();
  const input = await rig.send("Once", { requestId: "a" });
  await rig.outcome(input);
  await rig.crash();
  expect(await rig.ask("Once", { requestId: "a" })).toEqual({ outcome: "done", answer: "Done." });
  await expect(rig.send("Twice", { requestId: "a" })).rejects.toThrow("already used for another message");
  expect(rig.model.requests).toHaveLength(1);
});

test("an empty message, a huge one and an overfull queue are each refused with a sentence", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  await expect(rig.send(" \n")).rejects.toThrow("The message is empty.");
  await expect(rig.send("x".repeat(MAX_MESSAGE_CHARS + 1))).rejects.toThrow("A message holds at most");
  for (let n = 0; n <= MAX_QUEUED_INPUTS; n++) await rig.send(`Number ${n}`, { delivery: "follow-up" });
  await expect(rig.send("Too many")).rejects.toThrow(`${MAX_QUEUED_INPUTS} messages are already queued`);
});

test("half a character in a message does not break the conversation", async () => {
  const rig = await startRig();
  expect((await rig.ask("cut \ud83d", { requestId: "a" })).outcome).toBe("done");
  expect((await rig.ask("cut \ud83d", { requestId: "a" })).outcome).toBe("done");
  expect(said(rig.model.requests[0])).toEqual(["user: cut \ufffd"]);
});
