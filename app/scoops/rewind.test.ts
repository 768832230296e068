import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../../e2e/support/in-process.ts";
import { commandsOf, lendingToken, startOneShot } from "../../e2e/support/one-shots.ts";
import { writes } from "../../e2e/support/rewinding.ts";
import { calling, scoopOf, startScoopRig } from "../../e2e/support/scoops.ts";
import { waitRows } from "./wait-rows.ts";

const does = (...calls) => ({ calls });
const OK = { text: "Ok." };
const start = (name, prompt?) => calling("scoop_scoop", { name, prompt, role: "worker" });
const feed = (scoop_name, prompt) => calling("feed_scoop", { scoop_name, prompt });
const on = (tool, ...scoop_names) => calling(tool, { scoop_names });

function gate(step = {}) {
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const respond = () => {
    reached.resolve();
    return { ...step, hold: released.promise };
  };
  return { respond, reached: reached.promise, release: released.resolve };
}

const scoop = (rig, handle) => rig.call("scoops.get", { to: `scoop:${handle}` });
const asked = async (rig, handle) =>
  (await rig.entries(`scoop:${handle}`)).flatMap(({ kind, text }) => (kind === "user" ? text : []));
const coneRequests = (rig) => rig.model.requests.filter((request) => !scoopOf(request)).length;

test("a busy new scoop goes with its files and its wait, and Undo sets all of it going again", async () => {
  const busy = gate({ calls: [writes("b.txt", "b")] });
  const rig = await startScoopRig({
    cone: [does(start("A", "Write"), on("scoop_wait", "a")), OK],
    a: [does(writes("a.txt", "a")), busy.respond],
  });
  await rig.ask("Go");
  await busy.reached;
  expect(await rig.call("rewind.preview", {})).toMatchObject({ also: ["Stops scoop A."], files: [{ path: "a.txt" }] });

  const before = coneRequests(rig);
  expect((await rig.call("rewind.apply", {})).notice).toBe("Rewound 1 turn. Stopped scoop A. Restored 1 file.");
  const gone = await scoop(rig, "a");
  expect(gone).toMatchObject({ status: "idle", archived: true, scoop: { state: "gone" } });
  expect(JSON.parse(readFileSync(join(gone.scoop.ownFolder, "metadata.json"), "utf8")).state).toBe("gone");
  expect(readdirSync(rig.folder)).toEqual([]);
  expect(coneRequests(rig)).toBe(before);

  await rig.call("rewind.undo", {});
  busy.release();
  await rig.until(async () => (await rig.licks("scoop-wait")).length > 0);
  await rig.rest();
  expect(readdirSync(rig.folder)).toEqual(["a.txt", "b.txt"]);
  expect(await rig.licks("scoop-wait")).toMatchObject([{ body: expect.stringContaining("Answer of a.") }]);
  expect(await rig.licks("scoop-notify")).toEqual([]);
});

test("what a scoop changes after its cone's turn has ended still counts in that turn", async () => {
  const late = gate({ calls: [writes("a.txt", "a")] });
  const rig = await startScoopRig({ cone: [does(start("A", "Write")), OK], a: [late.respond] });
  await rig.ask("Go");
  late.release();
  await rig.rest();
  const ends = (await rig.entries()).filter(({ kind }) => kind === "end");
  expect(ends.map(({ filesChanged }) => filesChanged)).toEqual([1, 0]);
  expect((await rig.call("review.files", { entry: ends[0].id })).files).toMatchObject([{ path: "a.txt" }]);
});

test("a dropped scoop revives idle and mutes return to what they were, until Undo", async () => {
  const rig = await startScoopRig({
    cone: [
      ...[does(start("A"), start("B"), on("scoop_mute", "a")), OK],
      ...[does(calling("drop_scoop", { scoop_name: "a" }), on("scoop_mute", "b")), OK],
    ],
  });
  await rig.ask("Start");
  await rig.ask("Change");
  const facts = async () => [(await scoop(rig, "a")).scoop, (await scoop(rig, "b")).scoop];
  const worked = await facts();
  expect((await rig.call("rewind.apply", {})).notice).toBe("Rewound 1 turn. Restored scoop A.");
  expect(await facts()).toMatchObject([{ state: "live", muted: true }, { muted: false }]);
  expect(await scoop(rig, "a")).toMatchObject({ archived: false, status: "idle" });
  await rig.call("rewind.undo", {});
  expect(await facts()).toEqual(worked);
});

test("an older scoop forgets the dropped turns' assignments, and goes on with the user's", async () => {
  const busy = gate(OK);
  const rig = await startScoopRig({
    cone: [does(start("A")), OK, does(feed("a", "First"), feed("a", "Second")), OK],
    a: [(request) => (request.messages.at(-1).text.includes("First") ? busy.respond() : OK)],
  });
  await rig.ask("Start");
  await rig.ask("Feed");
  await busy.reached;
  await rig.call("agent.send", { to: "scoop:a", text: "Mine", delivery: "follow-up" });
  expect((await rig.call("rewind.apply", {})).notice).toContain("Cancelled the work given to scoop A.");
  await rig.rest();
  expect(await asked(rig, "a")).toEqual(["Mine"]);
  expect(readdirSync(join((await scoop(rig, "a")).scoop.ownFolder, "reports"))).toEqual([]);

  busy.release();
  await rig.call("rewind.undo", {});
  await rig.until(async () => (await rig.licks("scoop-notify")).length === 2);
  expect(await asked(rig, "a")).toEqual(["Mine", "First", "Second"]);
});

test.each([
  ["a lick", [does(start("A", "Think")), OK]],
  ["an unmute", [does(start("A", "Think"), on("scoop_mute", "a")), OK, does(on("scoop_unmute", "a")), OK]],
])("an older request's report that came by %s is told again once, and wakes nobody", async (way, cone) => {
  const late = gate({ text: "Forty-two." });
  const rig = await startScoopRig({ cone, a: [late.respond] });
  await rig.ask("Start");
  late.release();
  await rig.rest();
  if (way === "an unmute") await rig.ask("Unmute");
  const told = async () => JSON.stringify((await rig.entries()).map(({ text }) => text)).split("Forty-two.").length - 1;

  const before = coneRequests(rig);
  await rig.call("rewind.apply", {});
  await rig.call("rewind.undo", {});
  await rig.rest();
  expect(await told()).toBe(1);
  await rig.call("rewind.apply", {});
  expect([await told(), coneRequests(rig)]).toEqual([0, before]);
  await rig.ask("Again");
  await rig.rest();
  expect(await told()).toBe(1);
});

test("a rewind in a scoop's own chat restores its files, and takes back its report", async () => {
  const rig = await startScoopRig({
    cone: [does(start("A", "Write"), on("scoop_mute", "a")), OK],
    a: [does(writes("a.txt", "a"))],
  });
  await rig.ask("Go");
  await rig.rest();
  await rig.call("rewind.apply", { to: "scoop:a" });
  expect(existsSync(join(rig.folder, "a.txt"))).toBe(false);
  expect(await rig.licks("scoop-notify")).toEqual([]);
  await rig.ask("And?");
  expect(await rig.licks("scoop-notify")).toMatchObject([{ body: expect.stringContaining("no longer holds") }]);
});

test.each([1, 2, 3])("a crash at commit %i of a rewind still takes a busy scoop and its files back", async (nth) => {
  const busy = gate(OK);
  const rig = await startScoopRig({
    cone: [does(start("A")), OK, does(feed("a", "Write")), OK],
    a: [does(writes("a.txt", "a")), busy.respond],
  });
  await rig.ask("Start");
  await rig.ask("Feed");
  await busy.reached;
  const crashed = rig.crashAtCommit(nth);
  await rig.call("rewind.apply", {}).catch(() => {});
  await crashed;
  await rig.call("chat.open", { to: "cone" });
  await rig.until(async () => (await rig.entries()).some(({ rewind }) => rewind));
  expect([readdirSync(rig.folder), await asked(rig, "a")]).toEqual([[], []]);
});

test("a one-shot of a scoop's goes with the cone's turn, and so does what it wrote", async () => {
  const busy = gate(OK);
  const rig = await startScoopRig({
    cone: [does(start("A", "Delegate")), OK],
    a: [lendingToken()],
    job: [does(writes("job.txt", "j")), busy.respond],
  });
  await rig.ask("Go");
  const connect = await commandsOf(rig, "scoop:a");
  await startOneShot(await connect(), rig.folder, "job", { role: "worker" });
  await busy.reached;
  expect((await rig.call("rewind.apply", {})).restored).toEqual(["job.txt"]);
  expect((await scoop(rig, "job")).scoop.state).toBe("gone");
});

test("a hushed wait wakes nobody after a rewind and its Undo", async () => {
  const busy = gate(OK);
  const rig = await startScoopRig({ cone: [does(start("A")), OK, does(on("scoop_wait", "a")), OK], a: [busy.respond] });
  await rig.ask("Start");
  await rig.call("agent.send", { to: "scoop:a", text: "Mine" });
  await busy.reached;
  await rig.ask("Wait");
  // As `stop --all` leaves it while the scoop is still stopping.
  waitRows(rig.parlor().core.store).hush("cone");
  await rig.call("rewind.apply", {});
  await rig.call("rewind.undo", {});
  busy.release();
  await rig.rest();
  expect(await rig.call("licks.log", { limit: 9 })).toMatchObject([{ channel: "scoop-wait", fate: "held" }]);
});

test.each([false, true])("an older scoop's command ends with its assignment (other work since: %s)", async (since) => {
  const rig = await startScoopRig({
    cone: [does(start("A"), on("scoop_mute", "a")), OK, does(feed("a", "Serve")), OK],
    a: [does(bash("sleep 600", { background: true }))],
  });
  await rig.ask("Start");
  await rig.ask("Feed");
  await rig.rest();
  if (since) await rig.ask("Mine", { to: "scoop:a" });
  const { notice, left } = await rig.call("rewind.apply", {});
  expect([notice, left]).toEqual([
    "Rewound 1 turn. Stopped 1 background command. Cancelled the work given to scoop A.",
    [],
  ]);
  await expect(rig.parlor().licks.background.end("job-1")).rejects.toThrow("not running");
  expect(await rig.call("licks.log", { limit: 9 })).toEqual([]);
});

test("what the host writes in a scoop's folder during a command is not listed as the scoop's work", async () => {
  const rig = await startScoopRig({
    cone: [does(start("A", "Serve"), on("scoop_mute", "a")), OK],
    a: [does(bash("sleep 600", { background: true }))],
  });
  await rig.ask("Go");
  await rig.rest();
  expect((await rig.call("rewind.apply", {})).left).toEqual([]);
});
