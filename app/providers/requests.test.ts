import * as fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { MODELS, SETUP, scriptedProviders, send } from "../../e2e/support/providers.ts";
import { THINKING_LEVELS } from "../contract/choices.ts";

const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: "red" } })
  .png()
  .toBuffer();
const image = { mediaType: "image/png", base64: png.toString("base64") };
const readCall = { name: "read", input: { path: "a.txt" } };
const DIALECTS = ["chat/deepseek-flash", "chat/gemini-3.8-flash", "chat/mistral-medium-latest"];

/** A reply as the engine hands it back: after a trip through the store. */
const stored = (model, entry, { blocks }, replayReasoning = true) => {
  return { role: "assistant", entry, model, blocks: JSON.parse(JSON.stringify(blocks)), replayReasoning };
};
const resultsFor = ({ blocks }, result = { text: "content", isError: false }) => {
  return { role: "results", results: blocks.filter(({ type }) => type === "call").map(() => result) };
};

describe.each(MODELS)("%s", (id) => {
  test("a round of thinking, text and calls streams, and goes back whole with its results", async () => {
    const { model, ask } = await scriptedProviders();
    const usage = { input: 900, cacheRead: 700, cacheWrite: 100, output: 30 };
    model.script({
      thinking: "Hmm 🍨",
      text: "Reading.",
      calls: [readCall, { name: "read", input: "" }],
      usage,
      chunkChars: 2,
    });
    const prompt = await ask(id);
    const pieces = [];
    const reply = await send(prompt, { pieces });
    expect(reply).toMatchObject({ stop: "tool_calls", usage });
    expect(pieces.filter(({ type }) => type === "call")).toEqual(Array(2).fill({ type: "call", text: "read" }));

    prompt.append(stored(id, 2, reply));
    const results = [
      { text: "A picture", images: [image], isError: false },
      { text: "No path", isError: true },
    ];
    prompt.append({ role: "results", results });
    prompt.append({ role: "user", text: "And this", images: [image, image] });
    expect(await send(prompt)).toMatchObject({ stop: "end", blocks: [{ type: "text", text: "Done." }] });
    expect(model.requests[1]).toMatchObject({ system: "Be brief.", tools: ["read"] });
    expect(model.requests[1].messages).toEqual([
      { role: "user", text: "Hello", images: 0 },
      { role: "assistant", text: "Reading.", thinking: true, calls: [readCall, { name: "read", input: {} }] },
      { role: "result", text: "A picture", isError: false, images: 1 },
      { role: "result", text: "No path", isError: true, images: 0 },
      { role: "user", text: "And this", images: 2 },
    ]);
  });

  test("a request starts with the bytes of the one before it, also after the buffer has grown", async () => {
    const { model, ask } = await scriptedProviders();
    const prompt = await ask(id);
    prompt.append(stored(id, 2, await send(prompt)));
    prompt.append({ role: "user", text: "é".repeat(200_000) });
    await send(prompt, { thinking: "high" });
    const [first, second] = model.requests.map(({ raw }) => raw.toString());
    expect(second.startsWith(first.slice(0, first.lastIndexOf('],"stream"')))).toBe(true);
    expect(model.requests[1].messages[2].text).toBe("é".repeat(200_000));
  });

  test("thinking from before a changed prefix is left out", async () => {
    const { model, ask } = await scriptedProviders();
    model.script({ thinking: "Hmm", text: "Reading.", calls: [readCall] });
    const reply = await send(await ask(id));
    const changed = await ask(id, "A summary");
    changed.append(stored(id, 2, reply, false));
    changed.append(resultsFor(reply));
    await send(changed);
    expect(model.requests[1].messages[1]).toMatchObject({ thinking: false, calls: [readCall] });
  });

  test("repeated, missing and illegal ids, illegal names and broken arguments are mended on the way back", async () => {
    const { model, ask } = await scriptedProviders();
    const ids = ["same", "same", "", "functions.read:0", "x".repeat(90)];
    const faulty = [
      { name: "multi.tool use", input: "[1]" },
      { name: "read", input: '{"path":' },
    ];
    model.script(
      { calls: [...ids.map((id) => ({ ...readCall, id })), ...faulty] },
      { calls: [{ ...readCall, id: "same" }] },
    );
    const prompt = await ask(id);
    for (const entry of [2, 4]) {
      const reply = await send(prompt);
      prompt.append(stored(id, entry, reply));
      prompt.append(resultsFor(reply, { text: "", isError: false }));
    }
    await send(prompt);
    const mended = [
      { name: "multi_tool_use", input: {} },
      { name: "read", input: {} },
    ];
    expect(model.requests[2].messages[1].calls).toEqual([...ids.map(() => readCall), ...mended]);
  });

  test("half a surrogate pair is replaced, and text that only looks like one is kept", async () => {
    const { model, ask } = await scriptedProviders();
    await send(await ask(id, "cut \ud83c whole 🍨 code \\ud83c both \\\udf68"));
    expect(model.requests[0].messages[0].text).toBe("cut \ufffd whole 🍨 code \\ud83c both \\\ufffd");
  });

  test("a PDF goes beside the words of its message", async () => {
    const { model, ask } = await scriptedProviders();
    const prompt = await ask(id);
    prompt.append({ role: "user", text: "Read", pdfs: [{ name: "menu.pdf", base64: btoa("%PDF-1.4") }] });
    await send(prompt);
    expect(model.requests[0].messages[1]).toEqual({ role: "user", text: "Read", images: 0, pdfs: ["menu.pdf"] });
  });

  test("a model known to lack vision is told that an image was left out", async () => {
    const { model, ask, settings } = await scriptedProviders();
    await settings.set(["models", id], { vision: false });
    const prompt = await ask(id);
    prompt.append({ role: "user", text: "Look", images: [image] });
    await send(prompt);
    expect(model.requests[0].messages[1]).toEqual({
      role: "user",
      text: expect.stringMatching(/^Look\n.*left out/),
      images: 0,
    });
  });

  test("a prompt without tools or a system prompt is legal", async () => {
    const { providers } = await scriptedProviders();
    const prompt = await (await providers.resolve(id)).openPrompt({ system: "", tools: [], cacheKey: "k".repeat(99) });
    prompt.append({ role: "user", text: " " });
    expect((await send(prompt)).stop).toBe("end");
  });
});

test("every thinking level is accepted by every family of model", async () => {
  const { model, ask } = await scriptedProviders();
  const claudes =
    "opus-5-6 sonnet-5-6 fable-5-2 opus-5-5 sonnet-5-5 haiku-5-5 opus-5 sonnet-5 opus-4-8 opus-4-7 opus-4-6 haiku-4-5-20251001 sonnet-4-20250514";
  const gpts = "4.1 5 5-mini 5.1 5.4 6-luna 6.1-terra 6.1-sol 6.2-sol 6.3-astra";
  const ids = [
    ...claudes.split(" ").map((name) => `anthropic/claude-${name}`),
    ...gpts.split(" ").flatMap((name) => [`openai/gpt-${name}`, `chat/gpt-${name}`]),
    ...DIALECTS,
  ];
  for (const id of ids) {
    const prompt = await ask(id);
    for (const thinking of THINKING_LEVELS) await send(prompt, { thinking }).catch(() => {});
  }
  expect(model.rejected).toEqual([]);
  expect(model.requests).toHaveLength(ids.length * THINKING_LEVELS.length);
});

const adaptive = (effort) => ({ thinking: { type: "adaptive", display: "summarized" }, output_config: { effort } });

test.for([
  ["anthropic/claude-opus-5-6", "xhigh", adaptive("xhigh")],
  ["anthropic/claude-opus-5-6", "off", adaptive("low")],
  ["anthropic/claude-opus-7", "minimal", adaptive("low")],
  ["anthropic/claude-opus-4-6", "xhigh", adaptive("high")],
  ["anthropic/claude-sonnet-5-5", "off", { thinking: { type: "between_tools" } }],
  ["anthropic/claude-haiku-5-5", "off", { thinking: { type: "disabled" } }],
  ["anthropic/claude-haiku-4-5", "low", { thinking: { type: "enabled", budget_tokens: 4096 } }],
  ["anthropic/unknown", "high", {}],
  ["openai/gpt-6.2-sol", "off", { reasoning: { effort: "low", summary: "auto" } }],
  ["openai/gpt-6-luna", "off", { reasoning: { effort: "none" } }],
  ["openai/gpt-4.1", "high", {}],
  ["chat/gpt-6.2-sol", "high", { reasoning_effort: "high" }],
  ["chat/gpt-5.4", "high", { reasoning_effort: "none" }],
  ["chat/deepseek-flash", "off", { thinking: { type: "disabled" } }],
  ["chat/qwen3", "high", {}],
  ["openrouter/anthropic/claude-opus-5.6", "high", { reasoning: { effort: "high" } }],
])("%s is asked for %s thinking in its own terms", async ([id, level, expected]) => {
  const { model, ask } = await scriptedProviders();
  await send(await ask(id), { thinking: level });
  const { thinking, output_config, reasoning, reasoning_effort } = model.requests[0].body;
  expect({ thinking, output_config, reasoning, reasoning_effort }).toEqual(expected);
});

test("the user's ceiling on a reply is sent in each format's field, and bounds a thinking budget", async () => {
  const { model, ask, settings } = await scriptedProviders();
  for (const id of ["anthropic/claude-haiku-4-5", "openai/gpt-6.2-sol", "chat/qwen3", "chat/gpt-6.2-sol"]) {
    await settings.set(["models", id], { maxOutput: 2000 });
    await send(await ask(id));
  }
  expect(model.requests.map(({ body }) => body)).toMatchObject([
    { max_tokens: 2000, thinking: { budget_tokens: 1500 } },
    { max_output_tokens: 2000 },
    { max_tokens: 2000 },
    { max_completion_tokens: 2000 },
  ]);
});

test("caching is asked for, and a long round leaves a mark where the request before it ended", async () => {
  const { model, ask } = await scriptedProviders({
    respond: () => ({ thinking: "Hmm", calls: Array(12).fill(readCall) }),
  });
  const prompt = await ask(MODELS[0]);
  for (let entry = 1; entry <= 6; entry++) {
    const reply = await send(prompt);
    prompt.append(stored(MODELS[0], entry, reply));
    prompt.append(resultsFor(reply));
  }
  const mark = { cache_control: { type: "ephemeral" } };
  const { body } = model.requests[5];
  expect(body).toMatchObject({ ...mark, system: [mark] });
  const marked = body.messages.filter(({ content }) => content.at(-1).cache_control);
  expect(marked).toEqual([body.messages.at(-3)]);

  await send(await ask(MODELS[1]));
  await send(await ask("openrouter/anthropic/claude-opus-5.6"));
  expect(model.requests.slice(6)).toMatchObject([{ body: { prompt_cache_key: SETUP.cacheKey } }, { body: mark }]);
});

test("another Claude is sent the thinking, and another provider or GPT is not", async () => {
  const { model, ask } = await scriptedProviders({ respond: () => ({ thinking: "Hmm", calls: [readCall] }) });
  async function keepsThinking(from, to) {
    const reply = await send(await ask(from));
    const prompt = await ask(to);
    prompt.append(stored(from, 2, reply));
    prompt.append(resultsFor(reply));
    await send(prompt);
    return model.requests.at(-1).messages[1].thinking;
  }
  expect(await keepsThinking(MODELS[0], "anthropic/claude-sonnet-5-6")).toBe(true);
  expect(await keepsThinking(MODELS[0], MODELS[1])).toBe(false);
  expect(await keepsThinking(MODELS[1], MODELS[0])).toBe(false);
  expect(await keepsThinking(MODELS[1], "openai/gpt-6-luna")).toBe(false);
});

test("any conversation stays legal through any changes of model and provider", async () => {
  const { model, providers } = await scriptedProviders();
  const text = fc.constantFrom("", " \n", "plain", "cut \ud83c", '"}]}');
  const call = fc.record({
    name: fc.constantFrom("read", "no such.tool"),
    input: fc.constantFrom({ a: "\udc00" }, "", "{", "null", '{ "a": 1 }'),
    id: fc.constantFrom(undefined, "", "call_0", "000002000"),
  });
  const round = fc.record({
    id: fc.constantFrom(...MODELS, ...DIALECTS, "anthropic/claude-haiku-4-5", "openai/gpt-6-luna"),
    step: fc.record({
      thinking: fc.constantFrom(undefined, "", "Hmm"),
      text,
      calls: fc.array(call, { maxLength: 9 }),
      stop: fc.constantFrom(undefined, undefined, "length"),
    }),
    result: fc.record({ text, isError: fc.boolean(), images: fc.constantFrom([], [], [image]) }),
    steer: fc.option(text),
  });

  const property = fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 8 }), async (rounds) => {
    const history = [{ role: "user", text: "Hello" }];
    for (const { id, step, result, steer } of rounds) {
      const prompt = await (await providers.resolve(id)).openPrompt(SETUP);
      for (const message of history) prompt.append(message);
      model.script(step);
      const reply = await send(prompt);
      const results = resultsFor(reply, result);
      if (reply.blocks.some(({ type }) => type !== "thinking")) history.push(stored(id, history.length + 1, reply));
      if (results.results.length) history.push(results);
      if (steer !== null || !results.results.length) history.push({ role: "user", text: steer ?? "Go on" });
    }
    expect(model.rejected).toEqual([]);
  });
  await fc.assert(property, { seed: 2, numRuns: 100, endOnFailure: true });
});
