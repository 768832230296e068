import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forever } from "../../e2e/support/in-process.ts";
import { commandsOf, lendingToken, runOnce, startOneShot } from "../../e2e/support/one-shots.ts";
import { calling, scoopOf, startScoopRig } from "../../e2e/support/scoops.ts";
import { VALIDATE_WITHIN_MS } from "./schema.ts";

const working = [{ hold: forever() }];

/** A cone in the middle of a bash call, and a one-shot of that call's which answers when released. */
async function delegating(scripts = {}, options = {}) {
  const { promise: hold, resolve: release } = Promise.withResolvers();
  const rig = await startScoopRig({ cone: [lendingToken()], job: [{ text: "Found it.", hold }], ...scripts }, options);
  await rig.send("Delegate");
  const connect = await commandsOf(rig, "cone");
  const command = await connect();
  await startOneShot(command, rig.folder, "job");
  const answers = async () => (await rig.licks("bash")).map(({ body }) => body);
  const ended = (handle) => rig.call("delegate.wait", { handles: [handle], timeoutMs: 1000 });
  return { rig, command, connect, release, answers, ended };
}

test("the user's one-shot wakes no cone, leaves a transcript and takes its folder with it", async () => {
  const rig = await startScoopRig({});
  const { answer, transcript, usage } = await runOnce(rig, "job", { transcript: "sessions" });
  expect([answer, usage.requests]).toEqual(["Answer of job.", 1]);
  expect(readFileSync(transcript, "utf8")).toContain("Answer of job.");
  await rig.restart();
  expect(existsSync(join(rig.home.root, "scoops/job"))).toBe(false);
  expect(await rig.entries()).toEqual([]);
});

test("the user's one-shots wait for a free place in turn, and an agent's are refused", async () => {
  const { rig, connect, release } = await delegating({}, { settings: { subagents: { maxLiveScoops: 1 } } });
  await expect(startOneShot(await connect(), rig.folder, "more", { queue: true })).rejects.toThrow("maxLiveScoops");
  expect(await startOneShot(rig, rig.folder, "more")).toEqual({ full: expect.stringContaining("maxLiveScoops") });
  const queued = ["a", "b", "c"].map((name) => runOnce(rig, name, { queue: true }));
  release();
  expect((await Promise.all(queued)).map(({ answer }) => answer)).toEqual(
    ["a", "b", "c"].map((name) => `Answer of ${name}.`),
  );
});

test("a session goes on from what was said, with a budget and usage of its own each time", async () => {
  const rig = await startScoopRig({ busy: working });
  const options = { session: "notes", budget: { turns: 1 } };
  await runOnce(rig, undefined, { ...options, prompt: "One", model: "haiku" });
  await runOnce(rig, undefined, { ...options, prompt: "Two" });
  expect(await runOnce(rig, undefined, { resume: "notes", prompt: "Three" })).toMatchObject({
    outcome: "done",
    usage: { requests: 1 },
  });
  const { messages, model } = rig.model.requests.at(-1);
  expect(messages.flatMap(({ text }) => /^(One|Two|Three)$/.exec(text)?.[0] ?? [])).toEqual(["One", "Two", "Three"]);
  expect(model).toContain("haiku");

  await startOneShot(rig, rig.folder, "busy");
  await expect(runOnce(rig, undefined, { resume: "busy" })).rejects.toThrow("still at work");
});

test("an answer that misses its schema is repaired twice, and then fails with nothing to print", async () => {
  const rig = await startScoopRig({});
  const ending = await runOnce(rig, "job", { schema: '{"type":"object"}' });
  expect(ending).toMatchObject({
    outcome: "failed",
    answer: "",
    failure: { message: expect.stringContaining("2 repairs") },
  });
  expect(rig.model.requests).toHaveLength(3);
});

test("a schema that would take for ever fails its one-shot, and the host goes on", async () => {
  const rig = await startScoopRig({ job: [{ text: `"${"a".repeat(60)}!"` }] });
  const shell = rig.connect();
  await startOneShot(shell, rig.folder, "job", { schema: '{"pattern":"^(a+)+$"}' });
  await rig.rest("scoop:job");
  expect((await rig.ask("Still there?")).answer).toBe("Noted.");
  rig.clock.advance(VALIDATE_WITHIN_MS);
  expect((await shell.call("delegate.answer", {})).failure.message).toContain("takes more than");
});

test.each([
  [{ tools: ["raed"] }, 'no tool "raed"'],
  [{ tools: ["scoop_scoop"] }, 'no tool "scoop_scoop"'],
  [{ schema: "{" }, "schema cannot be used"],
  [{ prompt: " \n" }, "prompt is empty"],
  [{ images: [{ name: "a.png", base64: "AAAA" }] }, "a.png is not a PNG"],
  [{ role: "scout", alsoWritable: ["."] }, "only reads"],
  [{ resume: "nobody" }, 'no scoop "nobody"'],
])("%j is refused, and starts nothing", async (options, cause) => {
  const rig = await startScoopRig({});
  await expect(runOnce(rig, "job", options)).rejects.toThrow(cause);
  expect(await rig.call("delegate.list", {})).toEqual([]);
});

test("a minimal one-shot is given no memories", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [{ name: "remember", input: { text: "Pelicans nest in March", all: true } }] }],
  });
  await rig.ask("Remember");
  const isTold = async (minimal) => {
    await runOnce(rig, "job", { prompt: "When do pelicans nest?", minimal });
    return rig.model.requests.at(-1).raw.includes("in March");
  };
  expect([await isTold(false), await isTold(true)]).toEqual([true, false]);
});

test("a command that goes away cancels its one-shot and those below it, and nobody is told", async () => {
  const { rig, command, answers, ended } = await delegating({ job: [lendingToken()], inner: working });
  const nested = await (await commandsOf(rig, "scoop:job"))();
  await startOneShot(nested, rig.folder, "inner");
  expect(await nested.call("delegate.answer", { detachAfterMs: 0 })).toBeNull();
  command.close();
  expect([...(await ended("job")), ...(await ended("inner"))].map(({ status }) => status)).toEqual([
    "stopped",
    "stopped",
  ]);
  await rig.crash();
  await rig.rest();
  expect(await answers()).toEqual([]);
});

test("a one-shot waits for those that it sent to the background, and answers with what they found", async () => {
  const { promise: hold, resolve: release } = Promise.withResolvers();
  const job = [lendingToken("cat gate"), { text: "Waiting." }, ({ messages }) => ({ text: messages.at(-1).text })];
  const before = ({ folder }) => execFileSync("mkfifo", [join(folder, "gate")]);
  const { rig, command } = await delegating({ job, inner: [{ text: "Deep down.", hold }] }, { before });
  const nested = await (await commandsOf(rig, "scoop:job"))();
  await startOneShot(nested, rig.folder, "inner");
  const left = nested.call("delegate.answer", { detachAfterMs: 5000 });
  await nested.call("delegate.list", {});
  rig.clock.advance(5000);
  expect(await left).toBeNull();
  await writeFile(join(rig.folder, "gate"), "");
  await rig.rest("scoop:job");
  release();
  expect((await command.call("delegate.answer", {})).answer).toContain("Deep down.");
});

test.each([1, 2, 3, 4])("a crash at commit %i of a one-shot's end still brings exactly one lick", async (nth) => {
  const { rig, command, release, answers, ended } = await delegating();
  command.call("delegate.answer", {}).catch(() => {});
  const restarted = rig.crashAtCommit(nth);
  release();
  await restarted;
  await ended("job");
  await rig.rest();
  await rig.restart();
  await rig.rest();
  expect(await answers()).toEqual(["Found it."]);
});

test("an answer that was printed comes again only if a crash loses its call's result", async () => {
  for (const isStored of [true, false]) {
    const { rig, command, release, answers } = await delegating();
    release();
    expect((await command.call("delegate.answer", {})).answer).toBe("Found it.");
    if (isStored) await rig.call("agent.stop", {});
    await rig.crash();
    await rig.ask("And?");
    expect(await answers()).toEqual(isStored ? [] : ["Found it."]);
  }
});

test("a scoop's command reaches its own one-shots and its parent's ear, and nothing else", async () => {
  const rig = await startScoopRig({ spy: [lendingToken()], own: working });
  for (const name of ["sibling", "spy"]) await rig.call("scoops.spawn", { name, prompt: "Work" });
  await runOnce(rig, "earlier");
  const connect = await commandsOf(rig, "scoop:spy");
  const { call } = await connect();
  await startOneShot({ call }, rig.folder, "own");
  expect((await call("delegate.list", {})).map(({ handle }) => handle)).toEqual(["own"]);

  for (const handle of ["sibling", "scoop:sibling", "earlier", "spy", "cone"]) {
    for (const [name, input] of [
      ["delegate.status", { handle }],
      ["delegate.rename", { handle, name: "x" }],
      ["delegate.send", { handle, text: "x" }],
      ["delegate.stop", { handle }],
      ["delegate.wait", { handles: [handle], timeoutMs: 0 }],
      ["delegate.notify", { handles: [handle] }],
      ["delegate.start", { resume: handle, folder: rig.folder, prompt: "x" }],
    ]) {
      await expect(call(name, input), `${name} ${handle}`).rejects.toThrow("You have no scoop");
    }
  }
  await expect(call("delegate.spawn", { folder: rig.folder, prompt: "x" })).rejects.toThrow("Only cones and the user");
  await expect(call("pending.settle", { id: "ask-1", allowed: true })).rejects.toThrow("Only the user");

  await call("delegate.send", { handle: "parent", text: "Half way" });
  expect(rig.model.requests.every(scoopOf)).toBe(true);
  await rig.ask("News?");
  expect(await rig.licks("scoop-notify")).toMatchObject([{ line: "", body: "Half way" }]);
  expect(JSON.stringify(rig.model.requests.at(-1).messages)).toContain("[scoop spy progress]");
});

test("a report that a cone read through `wait` does not come again, and `notify` brings one lick", async () => {
  const { rig, command } = await delegating();
  for (const name of ["a", "b"]) await command.call("delegate.spawn", { name, folder: rig.folder, prompt: "Work" });
  const [{ answer }] = await command.call("delegate.wait", { handles: ["a"], timeoutMs: 1000 });
  expect(answer).toBe("Answer of a.");
  await command.call("delegate.notify", { handles: ["b"] });
  await rig.rest("scoop:b");
  await rig.call("agent.stop", {});
  await rig.ask("And?");
  expect(await rig.licks("scoop-notify")).toEqual([]);
  expect(await rig.licks("scoop-wait")).toMatchObject([{ body: expect.stringContaining("Answer of b.") }]);
});

test("a one-shot writes the caller's folder only where it is told to, and without escalation is denied the rest", async () => {
  const writing = (path) => calling("write", { path, content: "x" });
  const before = ({ user }) => mkdirSync(join(user, "other"));
  const rig = await startScoopRig(
    { job: [{ calls: [writing("out/a.txt"), writing("b.txt"), calling("read", { path: "../other/c.txt" })] }] },
    { before },
  );
  writeFileSync(join(rig.user, "other/c.txt"), "Elsewhere");
  await runOnce(rig, "job", { alsoWritable: ["out"], alsoVisible: ["../other"], noEscalate: true });
  expect((await rig.results("scoop:job")).map(({ status }) => status)).toEqual(["ok", "error", "ok"]);
  expect(["out/a.txt", "b.txt"].map((path) => existsSync(join(rig.folder, path)))).toEqual([true, false]);
});

test("an agent's `--network` parks its call until the user answers", async () => {
  const { rig, connect } = await delegating();
  const started = startOneShot(await connect(), rig.folder, "online", { network: true });
  const { pending } = await rig.event(({ type }) => type === "asked");
  expect([pending.agent, (await rig.call("delegate.list", {})).length]).toEqual(["cone", 1]);
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  expect(await started).toMatchObject({ handle: "online" });
});

test("what a one-shot below the user's own asks goes to the user, and wakes no cone", async () => {
  const rig = await startScoopRig({
    job: [lendingToken()],
    inner: [{ calls: [calling("write", { path: "a", content: "" })] }],
  });
  await startOneShot(rig, rig.folder, "job");
  await startOneShot(await (await commandsOf(rig, "scoop:job"))(), rig.folder, "inner");
  expect((await rig.event(({ type }) => type === "asked")).pending.agent).toBe("scoop:inner");
  expect(await rig.entries()).toEqual([]);
});
