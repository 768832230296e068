import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forever, startRig } from "../../e2e/support/in-process.ts";

const MODELS = ["anthropic/claude-opus-5-6", "openai/gpt-6.2-sol", "chat/some-model"];
const isSummarising = ({ tools }) => tools.length === 0;
const read = (path = "page") => ({ name: "read", input: { path } });
const summaries = async (rig) => (await rig.entries()).filter(({ kind }) => kind === "summary");
const contextOf = async (rig) => (await rig.call("chat.open", { to: "cone" })).context;
const rounds = (rig) => rig.model.requests.filter((request) => !isSummarising(request));

/** A model that reads a page of 2 KB each round, for as many rounds as a message names. */
async function startReader({ window = 32_000, model = MODELS[0], summarise, settings, ...options } = {}) {
  let left = 0;
  let written = 0;
  const rig = await startRig({
    contextWindow: window,
    settings: { model, models: { [model]: { contextWindow: window } }, limits: { maxRounds: 10_000 }, ...settings },
    before: ({ folder }) => writeFileSync(join(folder, "page"), "Some words on a line of text.\n".repeat(70)),
    respond(request) {
      if (isSummarising(request)) return summarise?.(request) ?? { text: `Summary number ${++written}.` };
      return left-- > 0 ? { thinking: "More.", calls: [read()] } : { text: "Done." };
    },
    ...options,
  });
  const start = (count, text = `Read ${count} pages`) => {
    left = count;
    return rig.send(text);
  };
  return { ...rig, start, work: async (...job) => rig.outcome(await start(...job)) };
}

test.each(MODELS)("a long run on %s stays inside its window and keeps its first request", async (model) => {
  const rig = await startReader({ model });
  expect((await rig.work(120, "The very first request")).outcome).toBe("done");

  const made = await summaries(rig);
  expect(made.length).toBeGreaterThan(2);
  const { text } = rounds(rig).at(-1).messages[0];
  expect(text).toContain("<first-request>\nThe very first request");
  expect(text).toContain(`<summary>\n${made.at(-1).prose}`);
  expect(rig.model.requests.filter(isSummarising)[1].messages[0].text).toContain(
    "<previous-summary>\nSummary number 1.\n",
  );
  expect((await rig.entries()).filter(({ kind }) => kind === "result")).toHaveLength(120);
});

test("a model with a window of 8,000 tokens works too", async () => {
  const rig = await startReader({ window: 8_000, model: MODELS[2] });
  expect((await rig.work(30)).outcome).toBe("done");
  expect((await summaries(rig)).length).toBeLessThan(20);
});

test("the addresses in a summary cover every round that was ever replaced, within a bounded size", async () => {
  const rig = await startReader({ window: 16_000 });
  await rig.work(200);
  const { index, through, text } = (await summaries(rig)).at(-1);
  const replaced = (await rig.entries()).filter(({ id, kind }) => id <= through && /user|assistant|result/.test(kind));
  expect(replaced.filter(({ id }) => !index.some(({ from, to }) => from <= id && id <= to))).toEqual([]);
  expect(text.length).toBeLessThan(4_000);
});

test.each([
  [{ contextWindow: 128_000 }, {}, 106_808],
  [{ contextWindow: 1_000_000, maxOutput: 128_000 }, {}, 200_000],
  [{ contextWindow: 1_000_000, maxOutput: 128_000 }, { at: null, buffer: 2_000 }, 870_000],
  [{ contextWindow: 8_000 }, {}, 6_400],
  [{}, { at: null }, null],
])("with %j and %j the limit is %s", async (facts, compact, limit) => {
  const rig = await startRig({ settings: { model: "chat/local", models: { "chat/local": facts }, compact } });
  expect((await contextOf(rig)).limit).toBe(limit);
});

test("the size is the provider's count plus an estimate for what came since", async () => {
  const rig = await startReader();
  rig.model.script({ calls: [read()], usage: { input: 9_000, output: 100 } }, { hold: forever() });
  await rig.send("Go");
  await rig.model.request(1);
  const { tokens } = await contextOf(rig);
  expect(tokens).toBeGreaterThan(9_500);
  expect(tokens).toBeLessThan(10_000);
  const { parts } = await rig.call("context.breakdown", {});
  expect(Object.values(parts).reduce((a, b) => a + b)).toBeCloseTo(tokens, -1);
});

test("a summary is begun before the limit, and rounds go on while it is written", async () => {
  const finish = Promise.withResolvers();
  const rig = await startReader({ summarise: () => ({ text: "Slow.", hold: finish.promise }) });
  const input = await rig.start(40);
  await rig.event((event) => event.type === "compacting" && event.on);
  await rig.model.request(rig.model.requests.length + 3);
  expect(await summaries(rig)).toEqual([]);
  finish.resolve();
  expect((await rig.outcome(input)).outcome).toBe("done");
  expect((await summaries(rig))[0].prose).toBe("Slow.");
});

test("one round's results share a quarter of the window, and short ones stay whole", async () => {
  const rig = await startReader();
  writeFileSync(join(rig.folder, "long"), `start\n${"A longer line, and many of them.\n".repeat(1_400)}`);
  writeFileSync(join(rig.folder, "short"), "all of it");
  rig.model.script({ calls: [read("long"), read("short"), read("long"), read("long")] });
  await rig.ask("Go");

  const sent = rig.model.requests[1].messages.slice(2).map(({ text }) => text);
  const stored = (await rig.entries()).filter(({ kind }) => kind === "result");
  expect(sent.join("").length / 3.5).toBeLessThanOrEqual(19_200 / 4);
  expect(sent[1]).toContain("all of it");
  expect(sent[0]).toContain(`recall #${stored.find(({ call }) => call.endsWith(".0")).id} has all of it`);
  expect(stored.filter(({ text }) => text.length > 45_000)).toHaveLength(3);
});

test("when the summarising call fails, an outline stands in", async () => {
  const rig = await startReader({ summarise: () => ({ error: { status: 500 } }) });
  expect((await rig.work(60)).outcome).toBe("done");
  expect((await summaries(rig))[0]).toMatchObject({
    mechanical: true,
    prose: expect.stringContaining('read({"path":"page"})'),
  });
});

test.each(MODELS.toSpliced(1, 1))(
  "a refusal for length from %s compacts once, and its window is remembered",
  async (model) => {
    const rig = await startReader({ model, window: 500_000, contextWindow: 20_000 });
    expect((await rig.work(80)).outcome).toBe("done");
    expect(rig.model.rejected.splice(0)).toHaveLength(1);
    await rig.restart();
    expect((await contextOf(rig)).limit).toBe(15_000);
  },
);

test("a second refusal for length is a clear error", async () => {
  const rig = await startReader();
  await rig.work(15);
  const tooLong = { error: { status: 400, message: "prompt is too long" } };
  rig.model.script(tooLong, { text: "Summary." }, tooLong);
  expect((await rig.ask("More")).failure.message).toContain("too long for the model's context window");
  expect(await summaries(rig)).toHaveLength(1);
});

test("a window too small for the instructions is named, and nothing is compacted for ever", async () => {
  const rig = await startReader({ window: 600, contextWindow: 1e6 });
  expect((await rig.work(5)).failure).toMatchObject({
    remedy: "model",
    message: expect.stringContaining("600 tokens"),
  });
  expect(rig.model.requests.filter(isSummarising)).toEqual([]);
});

test("a message larger than the window is sent in part, with its address", async () => {
  const rig = await startReader();
  expect((await rig.ask(`Opening. ${"word ".repeat(100_000)} Closing question?`)).outcome).toBe("done");
  expect(rounds(rig)[0].messages[0].text).toMatch(/Opening\..*recall #1 has all of it.*Closing question\?/s);
});

test.each([
  ["fit the window together", 3],
  ["overfill it", 9],
])("heavy steers that %s each reach the model whole, and so do the results before them", async (_, count) => {
  const rig = await startReader();
  await rig.work(12);
  const steered = Promise.withResolvers();
  writeFileSync(join(rig.folder, "long"), "A line of the long file.\n".repeat(400));
  rig.model.script({ calls: [read("long")], hold: steered.promise });
  const asked = rig.model.request(rig.model.requests.length);
  const input = await rig.send("Go on");
  await asked;
  const steers = Array.from({ length: count }, (_, index) => `Steer ${index} ${"word ".repeat(2_000)}ends.`);
  for (const steer of steers) await rig.send(steer);
  steered.resolve();
  expect((await rig.outcome(input)).outcome).toBe("done");

  const seen = rounds(rig).flatMap(({ messages }) => messages);
  expect(steers.filter((steer) => !seen.some(({ text }) => text === steer)).length).toBe(0);
  expect(seen.some(({ role, text }) => role === "result" && text.split("long file").length > 400)).toBe(true);
  expect((await summaries(rig)).length).toBeGreaterThan(0);
});

test("compact.at of 0 turns compaction off", async () => {
  const rig = await startReader({ window: 16_000, contextWindow: 1e6, settings: { compact: { at: 0 } } });
  await rig.work(40);
  expect(await summaries(rig)).toEqual([]);
});

test("compacting on demand shrinks the next request, and says when there is nothing to gain", async () => {
  const rig = await startReader({ window: 200_000 });
  await rig.work(0);
  expect((await rig.call("context.compact", {})).outcome).toBe("too-short");
  await rig.work(30);
  const { outcome, tokensBefore, tokensAfter } = await rig.call("context.compact", {});
  expect([outcome, tokensAfter < tokensBefore / 2]).toEqual(["compacted", true]);
  await rig.work(0);
  expect(rounds(rig).at(-1).raw.length).toBeLessThan(rounds(rig).at(-2).raw.length / 2);
});

test("a compaction cut by a crash is finished at the next start", async () => {
  const rig = await startReader({ window: 200_000 });
  await rig.work(20);
  rig.model.script({ hold: forever() });
  const asked = rig.model.request(rig.model.requests.length);
  const compacting = expect(rig.call("context.compact", {})).rejects.toThrow("lost");
  await asked;
  await rig.crash();
  await compacting;
  await rig.call("context.compact", {});
  expect(await summaries(rig)).toMatchObject([{ prose: "Summary number 1." }]);
});

test("a summary lands only on the branch that it summarised", async () => {
  const finish = Promise.withResolvers();
  const rig = await startReader({ window: 200_000, summarise: () => ({ text: "Stale.", hold: finish.promise }) });
  await rig.work(0, "Kept");
  await rig.work(20, "Dropped");
  const compacting = rig.call("context.compact", {});
  await rig.model.request(rig.model.requests.length);
  await rig.call("rewind.apply", { keepFiles: true });
  finish.resolve();
  await expect(compacting).rejects.toThrow("rewound");
  expect(await summaries(rig)).toEqual([]);
});

test("Stop does not wait for a summary, and the next message still fits", async () => {
  let stalls = true;
  const rig = await startReader({ summarise: () => (stalls ? { hold: forever() } : undefined) });
  const input = await rig.start(100);
  await rig.event((event) => event.type === "context" && event.context.tokens >= event.context.limit);
  await rig.call("agent.stop", {});
  expect((await rig.outcome(input)).outcome).toBe("stopped");
  await rig.model.requests.find(isSummarising).closed;
  stalls = false;
  expect((await rig.work(3)).outcome).toBe("done");
});
