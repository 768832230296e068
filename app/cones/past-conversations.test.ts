import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";
import { configure, loggedEvents, runEnds } from "../../e2e/support/licks.ts";
import { resultOf } from "../../e2e/support/recalling.ts";

const texts = async (rig, to?) => (await rig.entries(to)).flatMap(({ kind, text }) => (kind === "user" ? text : []));
const hits = async (rig, query) => (await rig.call("search.find", { query })).hits;
const stored = (rig, word) =>
  rig
    .parlor()
    .core.store.sql(
      "SELECT body FROM entries WHERE instr(body, @word) UNION ALL SELECT body FROM inputs WHERE instr(body, @word)",
    )
    .all({ word });

test("a new conversation keeps the cone, and the old one can be found, exported and carried on", async () => {
  const rig = await startRig();
  expect(await rig.call("conversation.new", {})).toEqual({ past: null });
  await rig.call("agent.configure", { thinking: "high", mode: "ask" });
  await rig.ask("Plan the pistachio launch");
  await rig.call("agenda.setGoal", { goal: "Launch pistachio" });
  const [before] = (await rig.call("cones.list", {})).cones;
  const spent = await rig.call("usage.cost", { all: true });

  const { past } = await rig.call("conversation.new", {});
  expect(past).toMatchObject({ name: "Cone · Plan the pistachio launch", archived: true, mode: "ask" });
  expect(await rig.call("cones.list", {})).toEqual({ activeCone: "cone", cones: [before, past] });
  expect((await rig.call("usage.cost", { all: true })).totalUsd).toBe(spent.totalUsd);
  expect(await rig.entries()).toEqual([]);
  expect(await hits(rig, "pistachio")).toMatchObject([{ agent: past.id, archived: true }]);
  await expect(rig.call("rewind.apply", {})).rejects.toThrow("no turn to rewind");

  rig.model.script({ calls: [{ name: "recall", input: { query: "launch" } }] });
  await rig.ask("Hello again");
  expect(rig.model.requests.at(-1).raw.toString()).not.toContain("pistachio");

  await rig.call("cones.use", { to: past.id });
  await rig.ask("Go on");
  expect(await texts(rig)).toEqual(["Plan the pistachio launch", "Go on"]);
  await rig.call("rewind.apply", { turns: 2 });
  expect(await texts(rig, "cone")).toEqual(["Hello again"]);
});

test("mid-turn it stops the run and returns what was queued, and a message sent meanwhile opens the new one", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("echo started; sleep 600")] });
  await rig.send("Old work");
  await rig.event((event) => event.type === "running" && event.output.includes("started"));
  await rig.send("Queued", { delivery: "follow-up" });

  const [{ past }, next] = await Promise.all([rig.call("conversation.new", {}), rig.send("New work")]);
  await rig.outcome(next);
  expect(await texts(rig)).toEqual(["New work"]);
  expect(await rig.entries(past.id)).toMatchObject(
    ["user", "assistant", "result", "end", "notice"].map((kind) => ({ kind })),
  );
  expect((await rig.call("chat.open", { to: "cone" })).returned).toMatchObject([{ text: "Queued" }]);
});

test.each([1, 2])("a crash at its commit %i still archives the conversation once", async (nth) => {
  const rig = await startRig();
  rig.model.script({ text: "Thinking aloud", hold: forever() });
  await rig.send("Old work");
  await rig.event((event) => event.type === "draft");
  const restarted = rig.crashAtCommit(nth);
  rig.call("conversation.new", {}).catch(() => {});
  await restarted;
  await rig.ask("New work");
  expect(await texts(rig)).toEqual(["New work"]);
  expect((await rig.call("cones.list", {})).cones).toHaveLength(2);
  expect(await texts(rig, "cone-2")).toEqual(["Old work"]);
});

test("deleting a past conversation deletes its words and no others, and the rest outlive their cone", async () => {
  const rig = await startRig({ respond: () => ({ text: "Noted." }) });
  for (const flavour of ["mango", "lemon", "peach"]) {
    await rig.ask("Same opening");
    await rig.ask(flavour);
    await rig.call("conversation.new", {});
  }
  await rig.ask("mint");
  await rig.call("cones.delete", { to: "Cone · Same opening (2)" });
  expect(stored(rig, "lemon")).toEqual([]);
  expect(await texts(rig)).toEqual(["mint"]);

  await rig.call("cones.use", { to: "cone-2" });
  await rig.call("cones.delete", { to: "cone" });
  expect(stored(rig, "mint")).toEqual([]);
  expect(await texts(rig, "cone-2")).toEqual(["Same opening", "mango"]);
  expect(await texts(rig, "cone-4")).toEqual(["Same opening", "peach"]);
});

test("its open question, slots, rewinds and withdrawn messages go with a deleted past conversation", async () => {
  const rig = await startRig({ respond: () => ({ text: "Noted." }) });
  const { sql } = rig.parlor().core.store;
  const tablesWith = (word) =>
    sql("SELECT name FROM sqlite_master WHERE type = 'table'")
      .all()
      .flatMap(({ name }) => (JSON.stringify(sql(`SELECT * FROM ${name}`).all()).includes(word) ? name : []));
  for (const word of ["mango", "lemon"]) {
    writeFileSync(join(rig.folder, "a.txt"), word);
    await resultOf(rig, "env_load", { path: "a.txt", name: word });
    await rig.ask(word);
    await rig.call("rewind.apply", {});
    rig.model.script({ calls: [{ name: "ask_user", input: { question: `${word}?` } }] });
    await rig.send("Ask me");
    while ((await rig.call("pending.list", {})).length === 0) await rig.nextEvent();
    await rig.call("input.withdraw", { input: await rig.send(word, { delivery: "follow-up" }) });
    await rig.call("conversation.new", {});
    expect(await rig.call("pending.list", {})).toEqual([]);
    await rig.clock.advance(1000);
  }
  await rig.call("cones.delete", { to: "cone-2" });
  expect(tablesWith("mango")).toEqual([]);
  expect(tablesWith("lemon")).toEqual(["entries", "inputs", "waits", "rewinds", "slots"]);
});

test("a reopened conversation does not overwrite a file that has changed since it read it", async () => {
  const rig = await startRig();
  writeFileSync(join(rig.folder, "a.txt"), "First");
  await resultOf(rig, "read", { path: "a.txt" });
  const { past } = await rig.call("conversation.new", {});
  writeFileSync(join(rig.folder, "a.txt"), "Second");
  const write = async (content) => (await resultOf(rig, "write", { path: "a.txt", content })).text;
  expect(await write("Third")).toMatch(/^Changed a.txt/);
  await rig.call("cones.use", { to: past.id });
  expect(await write("Stale")).toMatch(/changed.* since/);
});

test("a scoop works on through it, and reports to the new conversation even once the old one is deleted", async () => {
  const { promise: hold, resolve: finish } = Promise.withResolvers();
  const rig = await startRig({
    respond({ messages }) {
      if (messages[0].text.includes("Count the spoons")) return { text: "Twelve spoons.", hold };
      const call = { name: "scoop_scoop", input: { name: "counter", prompt: "Count the spoons" } };
      return messages.at(-1).text === "Delegate" ? { calls: [call] } : { text: "Noted." };
    },
  });
  await rig.ask("Delegate");
  await expect(rig.call("conversation.new", { to: "scoop:counter" })).rejects.toThrow("is a scoop");
  const { past } = await rig.call("conversation.new", {});
  await rig.call("cones.delete", { to: past.id });
  rig.events.length = 0;
  finish();
  await rig.event((event) => event.type === "entry" && event.entry.kind === "end");
  expect((await rig.entries())[0]).toMatchObject({ kind: "lick", text: expect.stringContaining("Twelve spoons.") });
});

test("a summary that is being written reaches neither conversation", async () => {
  const { promise: asked, resolve } = Promise.withResolvers();
  const rig = await startRig({
    respond(request) {
      if (request.tools.length > 0) return { text: "Noted." };
      resolve(request);
      return { text: "A summary", hold: forever() };
    },
  });
  for (let turn = 0; turn < 4; turn++) await rig.ask("Words of old. ".repeat(2000));
  const compacting = expect(rig.call("context.compact", {})).rejects.toThrow("stopped");
  const request = await asked;
  const { past } = await rig.call("conversation.new", {});
  await Promise.all([compacting, request.closed]);
  await rig.restart();
  expect(await rig.entries()).toEqual([]);
  expect((await rig.entries(past.id)).map(({ kind }) => kind)).not.toContain("summary");
});

test("a schedule goes on waking the cone, and its log outlives the deleted conversation", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "* * * * * tick Look around\n");
  await rig.clock.advance(60_000);
  await runEnds(rig);
  const { past } = await rig.call("conversation.new", {});
  await rig.call("cones.delete", { to: past.id });
  await rig.clock.advance(60_000);
  await runEnds(rig);
  expect(await rig.entries()).toMatchObject([{ kind: "lick" }, { kind: "assistant" }, { kind: "end" }]);
  expect(await loggedEvents(rig)).toMatchObject([{ run: null }, { run: expect.any(Number) }]);
});

test("what was sent can be walked back across conversations and restarts, without what was taken back", async () => {
  const rig = await startRig();
  await rig.ask("One");
  await rig.call("conversation.new", {});
  rig.model.script({ text: "Busy", hold: forever() });
  await rig.send("Two");
  await rig.call("input.withdraw", { input: await rig.send("Oops", { delivery: "follow-up" }) });
  await rig.restart();
  const two = await rig.call("conversation.lastSent", {});
  const one = await rig.call("conversation.lastSent", { before: two.id });
  expect([two.text, one.text]).toEqual(["Two", "One"]);
  expect(await rig.call("conversation.lastSent", { before: one.id })).toBeNull();
});
