import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { configure, licksIn, loggedEvents, nextLick } from "../../e2e/support/licks.ts";
import { anyRunning } from "../../e2e/support/workbench.ts";

const SLEEP = `sleep 600.4${process.pid}`;
const inBackground = (command) => ({ calls: [bash(command, { background: true })] });
const lastResult = (rig) => rig.model.requests.at(-1).messages.findLast(({ role }) => role === "result").text;
const running = async (rig) => (await rig.call("licks.list", {})).commands;
const bashEvents = async (rig) => (await loggedEvents(rig)).filter(({ channel }) => channel === "bash");

test("a background command returns at once, survives Stop, and its end continues the chain that began it", async () => {
  const rig = await startRig();
  rig.model.script(inBackground("echo early; until [ -e go ]; do sleep 0.02; done; echo late; exit 3"), {
    hold: forever(),
  });
  const input = await rig.send("Go");
  await rig.model.request(1);
  const [file] = /\S+\.txt/.exec(lastResult(rig));
  await expect.poll(() => readFileSync(file, "utf8")).toBe("early\n");
  await rig.call("agent.stop", {});
  expect(await running(rig)).toMatchObject([{ id: "job-1", agent: "cone", output: file }]);

  writeFileSync(join(rig.folder, "go"), "");
  const lick = await nextLick(rig);
  expect(lick).toMatchObject({ channel: "bash", severity: "error", line: "The background command job-1 failed." });
  expect(lick.body).toMatch(/\nearly\nlate\n.*\nExit code 3\.$/);
  expect(rig.parlor().core.runs.latest("cone")).toMatchObject({ id: 2, root: input, origin: "user" });
  expect(await running(rig)).toEqual([]);
});

test("a later command reaches its server inside the sandbox, and the agent can list and end it", async () => {
  const rig = await startRig();
  const server = `require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", function () { fs.writeFileSync("port", "" + this.address().port) })`;
  const client = `fetch("http://127.0.0.1:" + fs.readFileSync("port")).then((r) => r.text()).then(console.log)`;
  const jobs = (input) => ({ calls: [{ name: "bash_jobs", input }] });
  rig.model.script(
    inBackground(`'${process.execPath}' -e '${server}' ${SLEEP}`),
    { calls: [bash(`until [ -s port ]; do sleep 0.02; done; '${process.execPath}' -e '${client}'`)] },
    jobs({}),
    jobs({ end: "job-1" }),
  );
  await rig.ask("Go");
  const results = rig.model.requests.at(-1).messages.filter(({ role }) => role === "result");
  expect(results.slice(1).map(({ text }) => text.trim())).toEqual([
    "served",
    expect.stringMatching(/^job-1\t/),
    "Ended job-1.",
  ]);
  expect([anyRunning(SLEEP), await bashEvents(rig)]).toEqual([false, []]);
});

test("the user can end one, which wakes nobody, and another cone cannot", async () => {
  const rig = await startRig();
  rig.model.script(inBackground(SLEEP));
  await rig.ask("Go");
  await rig.call("cones.create", { name: "Other" });
  rig.model.script({ calls: [{ name: "bash_jobs", input: { end: "job-1" } }] });
  await rig.ask("End it", { to: "Other" });
  expect(lastResult(rig)).toBe("job-1 is not running.");
  await rig.call("licks.endCommand", { id: "job-1" });
  expect(anyRunning(SLEEP)).toBe(false);
  expect(await bashEvents(rig)).toMatchObject([{ fate: "held", line: expect.stringContaining("was stopped") }]);
});

test.each(["restart", "crash"])("a %s ends it, which the agent is told once and is not woken for", async (how) => {
  const rig = await startRig();
  rig.model.script(inBackground(SLEEP));
  await rig.ask("Go");
  await rig[how]();
  await rig[how]();
  expect([anyRunning(SLEEP), await running(rig)]).toEqual([false, []]);
  expect(await bashEvents(rig)).toMatchObject([{ fate: "held" }]);
  await rig.ask("And?");
  expect(licksIn(rig.model.requests[2])).toEqual([expect.stringContaining("job-1 was ended by a restart")]);
});

test("stopping everything ends background commands and pauses licks, until they are resumed", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "* * * * * tick\n* * * * * resting");
  await rig.call("licks.pause", { name: "resting" });
  rig.model.script(inBackground(SLEEP), { hold: forever() });
  await rig.send("Go");
  await rig.model.request(1);
  expect(await rig.call("licks.stopAll", {})).toEqual({ withdrawn: [], paused: ["cron:tick"] });
  rig.clock.advance(600_000);
  expect([anyRunning(SLEEP), (await rig.call("cones.list", {})).cones[0].status]).toEqual([false, "idle"]);
  expect(await rig.call("licks.resume", {})).toEqual({ resumed: ["cron:tick"] });
  expect((await rig.call("licks.list", {})).cron.map(({ paused }) => paused)).toEqual([null, "user"]);
});
