import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";

test("a command cut by a crash is not repeated, and the model is told", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("echo ran >> log; echo ready; sleep 600"), bash("echo next >> log")] });
  const input = await rig.send("Go");
  await rig.event((event) => event.type === "running" && event.output.includes("ready"));
  await rig.crash();

  expect((await rig.outcome(input)).outcome).toBe("done");
  expect(readFileSync(join(rig.folder, "log"), "utf8")).toBe("ran\nnext\n");
  expect(rig.model.requests[1].messages.at(-3).text).toContain("may have partly run");
});

test("text that was streamed a second before a crash is kept, and the model is asked again", async () => {
  const rig = await startRig();
  rig.model.script({ text: "So far", hold: forever() }, { text: "All of it." });
  const input = await rig.send("Go");
  await rig.event(({ type }) => type === "draft");
  rig.clock.advance(1_000);
  await rig.crash();

  expect((await rig.outcome(input)).answer).toBe("All of it.");
  expect((await rig.entries())[1]).toMatchObject({ incomplete: "interrupted", blocks: [{ text: "So far" }] });
  // Only the mark for the provider's cache moves on, and the news of the restart is added at the end.
  const [before, after] = rig.model.requests.map(({ raw }) => String(raw).replace(/,"cache_control":{.*?}| /g, ""));
  const news = /,{"role":"user","content":\[{"type":"text","text":"<lickid=.*?session-reload.*?<\/lick>"}\]}/;
  expect(after).toMatch(news);
  expect(after.replace(news, "")).toBe(before);
});

test("a Stop that was committed holds across a crash", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  const input = await rig.send("Go");
  await rig.model.request(0);
  const restarted = rig.crashAtCommit(1);
  await expect(rig.call("agent.stop", {})).rejects.toThrow("lost");
  await restarted;
  expect((await rig.outcome(input)).outcome).toBe("stopped");
  expect(rig.model.requests).toHaveLength(1);
});

test("a run resumed five times without progress is parked until Retry", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  const input = await rig.send("Go");
  for (let request = 0; request <= 5; request++) {
    await rig.model.request(request);
    await rig.crash();
  }
  expect((await rig.outcome(input)).failure.message).toContain("resumed 5 times");
  expect(rig.model.requests).toHaveLength(6);
  rig.model.script({ text: "Through." });
  expect((await rig.outcome((await rig.call("agent.retry", {})).input)).answer).toBe("Through.");
});

test("quitting cleanly, however often, never parks a run", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  await rig.send("Go");
  for (let request = 0; request < 8; request++) {
    await rig.model.request(request);
    await rig.restart();
  }
  expect((await rig.call("cones.list", {})).cones[0].status).toBe("working");
});

test("a crash at each commit of a run in turn loses nothing and repeats nothing", async () => {
  const edit = { name: "edit", input: { path: "a", edits: [{ oldText: "one", newText: "one two" }] } };
  const rounds = [
    { calls: [{ name: "write", input: { path: "a", content: "one" } }, edit] },
    { thinking: "Next.", calls: [bash("echo ran >> log"), { name: "read", input: { path: "a" } }] },
    { text: "Finished." },
  ];
  const respond = ({ messages }) => rounds[messages.filter(({ role }) => role === "assistant").length];

  let nth = 1;
  for (let crashed = true; crashed; nth++) {
    const rig = await startRig({ respond });
    const restarted = rig.crashAtCommit(nth);
    crashed = await rig.ask("Go", { requestId: "go" }).then(
      () => false,
      () => true,
    );
    if (!crashed) break;
    await restarted;

    expect(await rig.ask("Go", { requestId: "go" })).toEqual({ outcome: "done", answer: "Finished." });
    const results = (await rig.entries()).filter(({ kind }) => kind === "result");
    expect(results.map(({ status }) => status).with(2, "either")).toEqual(["ok", "ok", "either", "ok"]);
    expect(readFileSync(join(rig.folder, "a"), "utf8")).toBe("one two");
    const log = readFileSync(join(rig.folder, "log"), { encoding: "utf8", flag: "a+" });
    expect(results[2].status === "ok" ? ["ran\n"] : ["", "ran\n"]).toContain(log);
  }
  expect(nth).toBeGreaterThan(10);
});
