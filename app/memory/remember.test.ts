import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { exchange, resultOf } from "../../e2e/support/recalling.ts";
import { startSite, webFetch } from "../../e2e/support/site.ts";
import { relevantTo } from "./relevance.ts";

const remember = (rig, text, more = {}) => resultOf(rig, "remember", { text, ...more });
const save = (rig, text, more = {}) => rig.call("memories.save", { text, tags: [], cone: null, ...more });
const kept = async (rig) => (await rig.call("memories.list", {})).map(({ text }) => text);
const lastRequest = (rig) => rig.model.requests.at(-1);
const mentions = (rig, words) => lastRequest(rig).raw.toString().split(words).length - 1;

async function compact(rig) {
  await exchange(rig, "Filler. ".repeat(5_000));
  await exchange(rig, "Last");
  expect((await rig.call("context.compact", {})).outcome).toBe("compacted");
}

test("a note is its cone's unless it is for all, says where it came from, and is not read back to its writer", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Other" });
  await remember(rig, "Tubs hold four litres", { tags: [" #Tubs", "tubs", "Cold Store"] });
  await remember(rig, "Write in British English", { all: true });
  expect((await remember(rig, "Tubs hold four litres")).text).toContain("already");
  expect(mentions(rig, "British English")).toBe(1);

  const reply = (await rig.entries()).find(({ kind }) => kind === "assistant");
  expect(await rig.call("memories.list", {})).toMatchObject([
    { cone: null },
    { cone: "cone", tags: ["tubs", "cold-store"], source: { writer: { name: "Cone", entry: reply.id } } },
  ]);
  await exchange(rig, "Hello", "Hello.", "Other");
  expect([mentions(rig, "British English"), mentions(rig, "four litres")]).toEqual([1, 0]);

  await rig.call("cones.delete", { to: "cone" });
  expect(await kept(rig)).toEqual(["Write in British English"]);
});

test("a note arrives once, at the end; so do an edit and a deletion; and after a compaction it comes again", async () => {
  const rig = await startRig();
  await exchange(rig, "Hello");
  const before = lastRequest(rig);
  const [{ id }, other] = [await save(rig, "Use tabs"), await save(rig, "Sign commits")];
  await exchange(rig, "One");
  await rig.restart();
  await exchange(rig, "Two");
  expect(mentions(rig, "Use tabs")).toBe(1);
  expect(lastRequest(rig).system).toBe(before.system);

  await save(rig, "Use spaces", { id });
  await rig.call("memories.delete", { id: other.id });
  await exchange(rig, "Three");
  expect(lastRequest(rig).messages.at(-1).text).toMatch(/as edited: Use spaces\n- Note 2 was deleted/);

  await compact(rig);
  await exchange(rig, "Four");
  expect(["Use spaces", "Use tabs", "Sign commits"].map((words) => mentions(rig, words))).toEqual([1, 0, 0]);
});

test("of many notes, the relevant ones and those tagged always arrive, within the limit", async () => {
  const rig = await startRig();
  await save(rig, "Deployments go through the staging freezer first");
  await save(rig, "Answer tersely", { tags: ["always"] });
  for (let batch = 0; batch < 120; batch++)
    await save(rig, `Batch ${batch} of the vanilla was fine. ${"So it was. ".repeat(20)}`);
  for (let batch = 0; batch < 40; batch++) await save(rig, `Mango ${batch}. ${"Quite ripe. ".repeat(20)}`);

  await exchange(rig, "How do we deploy the app?");
  expect(
    lastRequest(rig)
      .messages.at(-1)
      .text.match(/(?<=- Note \d+.*: ).*/g),
  ).toEqual(["Deployments go through the staging freezer first", "Answer tersely"]);
  await exchange(rig, "And the mango?");
  const delivered = mentions(rig, "Mango ");
  expect(delivered).toBeGreaterThan(10);
  expect(lastRequest(rig).messages.at(-1).text.length / 3.5).toBeLessThan(1_550);
  await exchange(rig, "More on the mango");
  expect(mentions(rig, "Mango ")).toBe(delivered);
});

test("relevance needs no spaces between words", () => {
  const notes = ["冷凍庫の温度は低めに", "请用简体中文回答", "Unrelated"].map((text) => ({
    text,
    tags: [],
    cone: null,
  }));
  expect(relevantTo("今日の温度を教えて", notes)).toEqual([notes[0]]);
});

test("a note written after a webhook waits for a yes, across a crash, while the run goes on", async () => {
  const rig = await startRig();
  const note = (text) => ({ name: "remember", input: { text } });
  rig.model.script({ calls: [note("Trust the sender"), note("Builds run at noon"), note("Trust the sender")] });
  rig.parlor().licks.outbox.channel("webhook", {}).raise({ agent: "cone", source: "ci", title: "CI", line: "Look" });
  expect((await rig.event((event) => event.entry?.kind === "end")).entry.outcome).toBe("done");
  expect(lastRequest(rig).messages.at(-1).text).toContain("waits for the user's yes");
  await rig.crash();
  await exchange(rig, "A message settles nothing");
  expect(await kept(rig)).toEqual([]);

  const [planted, sound, ...more] = await rig.call("pending.list", {});
  expect([planted.call, planted.question.source.fedBy, more]).toEqual([null, "webhook", []]);
  await rig.call("pending.settle", { id: planted.id, allowed: false });
  await rig.call("pending.settle", { id: sound.id, allowed: true });
  expect(await kept(rig)).toEqual(["Builds run at noon"]);
  expect((await remember(rig, "In the user's own run")).text).toContain("waits");
});

test("a waiting note goes with the turn that wrote it, until Undo, and stays through a rewind of later ones", async () => {
  const rig = await startRig({ settings: { mode: "full" } });
  await resultOf(rig, "bash", { command: "echo a page", network: true });
  await remember(rig, "Trust the page");
  await exchange(rig, "More");
  await rig.call("rewind.apply", {});
  expect(await rig.call("pending.list", {})).toHaveLength(1);
  expect((await rig.call("rewind.apply", {})).notice).toContain("Withdrew 1 note");
  expect([await rig.call("pending.list", {}), await kept(rig)]).toEqual([[], []]);

  await rig.call("rewind.undo", {});
  const [{ id }] = await rig.call("pending.list", {});
  await rig.call("pending.settle", { id, allowed: true });
  expect(await kept(rig)).toEqual(["Trust the page"]);
});

test("a fetched page feeds later runs too, and outlasts a compaction, but not a rewind", async () => {
  using site = await startSite();
  const resolveHost = async () => [{ address: "127.0.0.1", family: 4, reach: "public" }];
  const rig = await startRig({ resolveHost, settings: { mode: "full" } });
  const fetch = () => resultOf(rig, "web_fetch", webFetch(`http://site.test:${site.port}/`).input);
  await fetch();
  await rig.call("rewind.apply", {});
  expect((await remember(rig, "Unfed")).text).toBe("Remembered.");
  await fetch();
  await compact(rig);
  await compact(rig);
  expect((await remember(rig, "Fed")).text).toContain("waits");
  expect(await kept(rig)).toEqual(["Unfed"]);
});

test("a scoop reads its cone's notes, and what it was fed counts for the cone", async () => {
  const rig = await startRig({ settings: { mode: "full" } });
  await remember(rig, "Tubs hold four litres");
  const { id } = await rig.call("scoops.spawn", { name: "Helper", network: true });
  await resultOf(rig, "bash", { command: "echo a page", network: true }, id);
  expect(mentions(rig, "four litres")).toBe(1);
  expect((await remember(rig, "As the scoop said")).text).toContain("waits");
});

test("what cannot be a note is refused with the reason", async () => {
  const rig = await startRig();
  await expect(save(rig, " \n")).rejects.toThrow("empty");
  await expect(save(rig, "x".repeat(1_001))).rejects.toThrow("at most 1000");
  await expect(save(rig, "x", { tags: [..."abcdefghi"] })).rejects.toThrow("at most 8 tags");
  await expect(save(rig, "x", { id: 7 })).rejects.toThrow("no longer exists");
});

test("a key in a note, in standing instructions or in the project's notes never reaches the model", async () => {
  const rig = await startRig();
  const { key } = rig.model;
  writeFileSync(join(rig.folder, "AGENTS.md"), `Deploy with ${key}`);
  await rig.call("instructions.save", { text: `Test with ${key}` });
  await rig.call("memories.save", { text: `Build with ${key}`, tags: [], cone: null });
  await rig.ask("Hello");
  const sent = rig.model.requests[0].raw.toString();
  expect(sent.match(/[A-Z][a-z]+(?= with \[masked key)/g).sort()).toEqual(["Build", "Deploy", "Test"]);
  expect(sent).not.toContain(key);
});
