import { expect, test } from "vitest";
import { forever, startRig } from "../../e2e/support/in-process.ts";
import { licksIn, runEnds } from "../../e2e/support/licks.ts";
import { ParlorError } from "../contract/errors.ts";
import { MAX_LOGGED_EVENTS, PRUNE_EVERY } from "./event-log.ts";

const outboxOf = (rig) => rig.parlor().licks.outbox;
const fates = (rig) =>
  outboxOf(rig)
    .log.read(10_000)
    .map(({ fate }) => fate)
    .reverse();

function channelOf(rig, rules, name = "bell") {
  const channel = outboxOf(rig).channel(name, rules);
  return (line, more = {}) =>
    outboxOf(rig).transaction(() => channel.raise({ agent: "cone", source: "door", title: "Bell", line, ...more }));
}

async function busy(rig, hold = forever()) {
  rig.model.script({ text: "Working.", hold });
  await rig.send("Work");
  await rig.model.request(0);
}

test("a lick starts a run in an idle agent, and is stored as a lick whatever a user's text looks like", async () => {
  const rig = await startRig();
  channelOf(rig, {})("Ring");
  await runEnds(rig);
  const [tag] = licksIn(rig.model.requests[0]);
  expect(tag).toMatch(/^<lick id="lk-1" channel="bell" source="door"/);
  await rig.ask(tag);
  expect((await rig.entries()).filter(({ text }) => text === tag).map(({ kind }) => kind)).toEqual(["lick", "user"]);
});

test("behind a waiting head, events accumulate in one successor that steers the same run", async () => {
  const rig = await startRig();
  const ring = channelOf(rig, { merges: true });
  const gate = Promise.withResolvers();
  await busy(rig, gate.promise);
  for (const line of ["a", "b", "c", "d"]) ring(line);
  gate.resolve();
  await runEnds(rig);
  expect(licksIn(rig.model.requests[1])).toEqual([
    expect.stringMatching(/count="1".*\na\n</),
    expect.stringMatching(/count="3".*\nb\nc\nd\n</),
  ]);
  expect(fates(rig)).toEqual(["ran", "ran", "merged", "merged"]);
  expect(
    new Set(
      outboxOf(rig)
        .log.read(9)
        .map(({ run }) => run),
    ),
  ).toEqual(new Set([1]));
});

test("an event id is delivered once from each source, also after a crash", async () => {
  const rig = await startRig();
  channelOf(rig, {})("Ring", { eventId: "1" });
  await runEnds(rig);
  await rig.crash();
  const ring = channelOf(rig, {});
  expect(ring("Ring", { eventId: "1" }).fate).toBe("repeat");
  expect(ring("Ring", { eventId: "1", source: "gate" }).fate).toBe("waiting");
});

test("Stop withdraws some channels' licks, which can be replayed, and holds the others for the next run", async () => {
  const rig = await startRig();
  const tick = channelOf(rig, { merges: true }, "tick");
  const report = channelOf(rig, { survivesStop: true });
  await busy(rig);
  for (const raise of [tick, report]) for (const line of ["one", "two"]) raise(line);
  await rig.call("agent.stop", {});
  expect(fates(rig)).toEqual(["withdrawn", "withdrawn", "held", "held"]);
  expect((await rig.call("cones.list", {})).cones[0].status).toBe("idle");

  await rig.ask("Go on");
  expect(licksIn(rig.model.requests[1])).toHaveLength(2);
  outboxOf(rig).transaction(() => outboxOf(rig).replay("lk-2", "cone"));
  expect(licksIn(await rig.model.request(2)).at(-1)).toMatch(/id="lk-5" channel="tick".*\ntwo/);
});

test("a held head does not keep a later event of its source from waking the agent", async () => {
  const rig = await startRig();
  const report = channelOf(rig, { survivesStop: true });
  await busy(rig);
  report("held");
  await rig.call("agent.stop", {});
  report("later");
  expect(licksIn(await rig.model.request(1)).map((tag) => tag.split("\n")[1])).toEqual(["held", "later"]);
});

test("a backlog reaches the model in order, a batch to a run", async () => {
  const rig = await startRig();
  const ring = channelOf(rig, { survivesStop: true });
  outboxOf(rig).transaction(() => Array.from({ length: 60 }, (_, n) => ring(`n${n}`)));
  for (let run = 0; run < 3; run++) await runEnds(rig);
  expect(rig.model.requests.map((request) => licksIn(request).length)).toEqual([25, 50, 60]);
  expect(licksIn(rig.model.requests[2]).map((tag) => tag.split("\n")[1])).toEqual(
    Array.from({ length: 60 }, (_, n) => `n${n}`),
  );
});

test("a run that a lick started outlasts an outage of an hour", async () => {
  const rig = await startRig();
  const startedAt = rig.clock.now();
  rig.model.script(...Array(10).fill({ error: { status: 529 } }));
  channelOf(rig, {})("Ring");
  const pauses = [];
  while (pauses.length < 10) {
    const { retry } = await rig.event(({ retry }) => retry);
    pauses.push(retry.at - rig.clock.now());
    rig.clock.advance(pauses.at(-1));
  }
  expect((await runEnds(rig)).entry.outcome).toBe("done");
  expect(pauses).toEqual(pauses.toSorted((a, b) => a - b));
  expect(rig.clock.now() - startedAt).toBeGreaterThan(45 * 60_000);
  expect(licksIn(rig.model.requests.at(-1))).toHaveLength(1);
});

test("a resumed run is told of the restart after all that it was sent before, and an idle one is not woken", async () => {
  const rig = await startRig();
  await busy(rig);
  await rig.crash();
  const resumed = await rig.model.request(1);
  expect(resumed.system).toBe(rig.model.requests[0].system);
  expect(resumed.messages.map(({ text }) => text).join("\n")).toMatch(/^Work\n+<lick [^>]*channel="session-reload"/);
  await rig.call("agent.stop", {});
  await rig.crash();
  expect(fates(rig)).toEqual(["ran"]);
});

test("an upgrade is told once, with the next run, and starts none", async () => {
  const rig = await startRig();
  await rig.ask("Hello");
  rig.parlor().core.facts.set("version", "0.0.1");
  await rig.restart();
  await rig.restart();
  expect(fates(rig)).toEqual(["held"]);
  await rig.ask("Again");
  expect(licksIn(rig.model.requests[1])).toEqual([
    expect.stringMatching(/channel="upgrade".*\nParlor was updated from 0.0.1/),
  ]);
});

test("a deleted agent's licks are logged as refused, and a retired one's are passed on", async () => {
  const rig = await startRig();
  const outbox = outboxOf(rig);
  const ring = channelOf(rig, { survivesStop: true });
  for (const name of ["Doomed", "Retired"]) {
    const { id } = await rig.call("cones.create", { name });
    ring(name, { agent: id, quiet: true });
  }
  await rig.call("cones.delete", { to: "Doomed" });
  outbox.routeBy((agent) => (agent === "cone-3" ? "cone" : agent));
  outbox.transaction(() => outbox.handOver("cone-3"));
  ring("Late", { agent: "cone-3" });
  expect(licksIn(await rig.model.request(0)).map((tag) => tag.split("\n")[1])).toEqual(["Retired", "Late"]);
  expect(outbox.log.read(9).at(-1)).toMatchObject({
    fate: "refused",
    note: "Doomed was deleted first.",
    replayable: true,
  });
});

test("the log is bounded, and never drops what is waiting", async () => {
  const rig = await startRig();
  const tick = channelOf(rig, { merges: true });
  const events = MAX_LOGGED_EVENTS + 3 * PRUNE_EVERY;
  outboxOf(rig).transaction(() => Array.from({ length: events }, () => tick("Tick", { quiet: true })));
  expect(fates(rig)).toEqual(["held", "held", ...Array(MAX_LOGGED_EVENTS).fill("merged")]);
  expect(outboxOf(rig).log.read(10_000).at(-2).count).toBe(events - 1);
});

const decide = (action, lick_id = "lk-1") => ({ calls: [{ name: `lick_${action}`, input: { lick_id } }] });
const resultsOf = async (rig) => (await rig.entries()).filter(({ kind }) => kind === "result").map(({ text }) => text);

test("an agent decides a lick once, and only by an action that it offers", async () => {
  const rig = await startRig();
  const decisions = [];
  const ask = channelOf(rig, { confirm: (decision) => `Granted ${decisions.push(decision)}.` });
  rig.model.script(decide("dismiss"), decide("confirm", "lk-9"), decide("confirm"), decide("confirm"));
  ask("May I?", { data: { path: "/a" } });
  expect(await rig.call("pending.list", {})).toMatchObject([{ call: null, question: { kind: "lick", lick: "lk-1" } }]);
  await runEnds(rig);
  expect(licksIn(rig.model.requests[0])[0]).toContain('actions="confirm"');
  expect(await resultsOf(rig)).toEqual([
    "lk-1 cannot be dismissed.",
    "You have no lick lk-9.",
    "You confirmed lk-1. Granted 1.",
    "lk-1 was already confirmed.",
  ]);
  expect(decisions).toMatchObject([{ by: "agent", source: "door", data: { path: "/a" } }]);
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("what a handler refuses the agent stays pending for the user, whose decision the agent is told", async () => {
  const rig = await startRig();
  const confirm = ({ by }) => {
    if (by === "agent") throw new ParlorError("refused", "Only the user can.");
  };
  rig.model.script(decide("confirm"));
  channelOf(rig, { confirm })("May I?");
  await runEnds(rig);
  expect(await resultsOf(rig)).toEqual(["Only the user can."]);
  const [{ id }] = await rig.call("pending.list", {});
  await rig.call("pending.settle", { id, allowed: true });
  expect(licksIn(await rig.model.request(2)).at(-1)).toContain("The user confirmed lk-1.");
});

test("a fork reopens a decision that it drops, and closes one whose lick it drops", async () => {
  const rig = await startRig();
  channelOf(rig, { dismiss: () => undefined })("May I?");
  await runEnds(rig);
  rig.model.script(decide("dismiss"));
  await rig.ask("Say no");
  expect(await rig.call("pending.list", {})).toHaveLength(0);
  await rig.call("rewind.apply", { keepFiles: true });
  expect(await rig.call("pending.list", {})).toHaveLength(1);
  await rig.call("rewind.apply", { keepFiles: true });
  expect(await rig.call("pending.list", {})).toHaveLength(0);
});
