import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";

test("Stop aborts the request, keeps the partial text and gives back what was queued", async () => {
  const rig = await startRig();
  rig.model.script({ text: "Half a thought", hold: forever() });
  const input = await rig.send("Start");
  await rig.event(({ type }) => type === "draft");
  await rig.send("A steer");
  await rig.send("A follow-up", { delivery: "follow-up" });

  expect(await rig.call("agent.stop", {})).toEqual({ withdrawn: ["A steer", "A follow-up"] });
  await rig.model.requests[0].closed;
  expect(await rig.outcome(input)).toEqual({ outcome: "stopped", answer: "Half a thought" });
  expect((await rig.entries()).slice(1)).toMatchObject([
    { kind: "assistant", incomplete: "stopped", blocks: [{ text: "Half a thought" }] },
    { kind: "end", outcome: "stopped" },
  ]);
  expect(rig.model.requests).toHaveLength(1);
});

test("what Stop withdrew is offered to the composer until it is collected, across a restart too", async () => {
  const rig = await startRig();
  const offered = async () => (await rig.call("chat.open", { to: "cone" })).returned;
  rig.model.script({ hold: forever() });
  await rig.send("Start");
  await rig.model.request(0);
  await rig.call("input.withdraw", { input: await rig.send("Taken back") });
  const [first, second] = [await rig.send("First"), await rig.send("Second")];
  await rig.call("agent.stop", {});
  await rig.restart();
  expect((await offered()).map(({ text }) => text)).toEqual(["First", "Second"]);

  await rig.call("input.collect", { inputs: [first] });
  expect(await offered()).toEqual([{ id: second, text: "Second" }]);
});

test("Stop before any text leaves no empty bubble, and neither does an empty reply", async () => {
  const rig = await startRig();
  rig.model.script({ hold: forever() }, { text: " \n" });
  await rig.send("Start");
  await rig.model.request(0);
  await rig.call("agent.stop", {});
  expect(await rig.ask("Again")).toEqual({ outcome: "done", answer: "" });
  await rig.ask("And again");
  expect((await rig.entries()).map(({ kind }) => kind).join(" ")).toBe("user end user notice end user assistant end");
});

test("Stop reaches a running command, and the calls after it never run", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("echo ready; sleep 600; touch first"), bash("touch second")] });
  await rig.send("Start");
  await rig.event((event) => event.type === "running" && event.output.includes("ready"));
  await rig.call("agent.stop", {});

  expect((await rig.entries()).filter(({ kind }) => kind === "result")).toMatchObject([
    { status: "stopped", text: expect.stringContaining("ready") },
    { status: "stopped", text: "Stopped before it ran." },
  ]);
  expect((await rig.ask("Carry on")).outcome).toBe("done");
  expect(["first", "second"].filter((name) => existsSync(join(rig.folder, name)))).toEqual([]);
});

test("a message sent while the agent is stopping starts the next run", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("echo ready; sleep 600")] }, { text: "Fresh start." });
  await rig.send("Start");
  await rig.event((event) => event.type === "running" && event.output.includes("ready"));
  const [, next] = await Promise.all([rig.call("agent.stop", {}), rig.ask("Do this instead")]);
  expect(next).toEqual({ outcome: "done", answer: "Fresh start." });
});

test("Retry after Stop continues the cut reply", async () => {
  const rig = await startRig();
  rig.model.script({ text: "One, two,", hold: forever() }, { text: "three." });
  await rig.send("Count");
  await rig.event(({ type }) => type === "draft");
  await rig.call("agent.stop", {});
  expect((await rig.outcome((await rig.call("agent.retry", {})).input)).answer).toBe("three.");
  expect(rig.model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
});

test("Stop on an idle agent does nothing", async () => {
  const rig = await startRig();
  expect(await rig.call("agent.stop", {})).toEqual({ withdrawn: [] });
  expect(await rig.entries()).toEqual([]);
});
