import { json } from "node:stream/consumers";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { streamText } from "../../e2e/scripted-model/streams/index.ts";
import {
  freshHome,
  listen,
  MODELS,
  providersIn,
  rawProvider,
  replaying,
  scriptedProviders,
  send,
} from "../../e2e/support/providers.ts";
import { WIRE_APIS } from "../contract/choices.ts";
import { splitThinkTags } from "./chat/think-tags.ts";

const chunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
const visible = ({ blocks }) => blocks.map(({ wire, ...block }) => block);
const chatReply = async (...events) => send(await (await replaying("openai-chat", events)).ask("raw/model"));

describe.each(MODELS)("%s", (id) => {
  test("every name for a content filter's stop is a refusal, and an unknown stop is unfinished", async () => {
    const { model, ask } = await scriptedProviders();
    const prompt = await ask(id);
    const filters = ["refusal", "sensitive", "content_filter", "content_filtered", "guardrail_intervened"];
    const stops = {
      ...Object.fromEntries(filters.map((name) => [name, "refusal"])),
      pause_turn: "paused",
      model_context_window_exceeded: "overflow",
      schema_enforcement_failed: "unfinished",
      server_timeout: "unfinished",
    };
    for (const [stop, expected] of Object.entries(stops)) {
      model.script({ text: "Partly", calls: [{ name: "read", input: {} }], stop });
      expect((await send(prompt)).stop, stop).toBe(expected);
    }
  });

  test.for(["", '{"path":"a'])("a call cut for length at %j has no input", async (input) => {
    const { model, ask } = await scriptedProviders();
    model.script({
      calls: [
        { name: "read", input: "" },
        { name: "read", input },
      ],
      stop: "length",
    });
    expect(await send(await ask(id))).toMatchObject({ stop: "length", blocks: [{ input: {} }, { input: null }] });
  });

  test.for(["close", "reset", "error-event"])("a stream that ends by %s is never a finished answer", async (cut) => {
    const { model, ask } = await scriptedProviders();
    model.script({ text: "So far", cut });
    const pieces = [];
    await expect(send(await ask(id), { pieces })).rejects.toMatchObject({ kind: "transient" });
    expect(pieces).toEqual([{ type: "text", text: "So far" }]);
  });

  test("an empty reply has no blocks", async () => {
    const { model, ask } = await scriptedProviders();
    model.script({});
    expect(await send(await ask(id))).toMatchObject({ stop: "end", blocks: [] });
  });
});

describe.each(WIRE_APIS)("%s", (api) => {
  test("CRLF, comments, a missing last blank line and characters split between packets change nothing", async () => {
    const events = `: waiting\n\n${streamText(api, { text: "Olá 🍨" }).trimEnd()}`;
    const bytes = Buffer.from(events.replaceAll("\n", "\r\n"));
    const middle = bytes.indexOf("🍨") + 2;
    const firstRead = Promise.withResolvers();
    const { ask } = await rawProvider(api, async (_, response) => {
      response.write(bytes.subarray(0, middle));
      await firstRead.promise;
      response.end(bytes.subarray(middle));
    });
    const reply = await send(await ask("raw/model"), { onBytes: firstRead.resolve });
    expect(visible(reply)).toEqual([{ type: "text", text: "Olá 🍨" }]);
  });

  test("a whole reply is returned although the server never ends its response", async () => {
    const { ask } = await rawProvider(api, (_, response) => response.write(streamText(api, { text: "Hi" })));
    expect((await send(await ask("raw/model"))).stop).toBe("end");
  });

  test.for(["data: {broken\n\n", "data: null\n\n"])("the event %j is a transient failure", async (event) => {
    const { ask } = await rawProvider(api, (_, response) => response.end(event + streamText(api, { text: "Hi" })));
    await expect(send(await ask("raw/model"))).rejects.toMatchObject({ kind: "transient" });
  });
});

test("calls run although a compatible server says stop, and no calls is the end although it says tool_calls", async () => {
  const call = { index: 0, id: "a", function: { name: "read", arguments: "{}" } };
  expect((await chatReply(chunk({ tool_calls: [call] }, "stop"))).stop).toBe("tool_calls");
  expect((await chatReply(chunk({ content: "Hi" }, "tool_calls"))).stop).toBe("end");
});

test.for([
  ["without an index", [{}, {}]],
  [
    "under one index",
    [
      { index: 0, id: "a" },
      { index: 0, id: "b" },
    ],
  ],
  [
    "under one id",
    [
      { index: 0, id: "a" },
      { index: 1, id: "a" },
    ],
  ],
])("two calls %s stay two", async ([, heads]) => {
  const events = heads.flatMap((head, n) => [
    chunk({ tool_calls: [{ ...head, function: { name: "read", arguments: '{"n":' } }] }),
    chunk({ tool_calls: [{ index: head.index, function: { arguments: `${n}}` } }] }),
  ]);
  const { blocks } = await chatReply(...events, chunk({}, "stop"));
  expect(blocks.map(({ input }) => input)).toEqual([{ n: 0 }, { n: 1 }]);
});

test("a name repeated in every chunk is one call, and arguments may come as an object", async () => {
  const part = (index, json) =>
    chunk({ tool_calls: [{ index, id: `c${index}`, function: { name: "read", arguments: json } }] });
  const reply = await chatReply(part(0, '{"a"'), part(1, { b: 2 }), part(0, ":1}"), chunk({}, "tool_calls"));
  expect(reply.blocks).toMatchObject([
    { name: "read", input: { a: 1 } },
    { name: "read", input: { b: 2 } },
  ]);
});

test("a finish reason that means failure, or [DONE] without any, is transient", async () => {
  for (const reason of ["error", "insufficient_system_resource", null])
    await expect(chatReply(chunk({ content: "Hi" }, reason))).rejects.toMatchObject({ kind: "transient" });
});

test("think tags at the start of the text become thinking, however they are split", async () => {
  const reply = await chatReply(chunk({ content: "<think>Hmm</th" }), chunk({ content: "ink>\n\nHi" }, "stop"));
  expect(visible(reply)).toEqual([
    { type: "thinking", text: "Hmm" },
    { type: "text", text: "Hi" },
  ]);

  const cases = fc.constantFrom(
    ["\n<think>a < b </t</think>\n\nUse <think> tags", { thinking: "a < b </t", text: "Use <think> tags" }],
    ["  <thin ice", { thinking: "", text: "  <thin ice" }],
    ["<think>cut </", { thinking: "cut </", text: "" }],
    ["<", { thinking: "", text: "<" }],
  );
  const property = fc.property(cases, fc.integer({ min: 1, max: 12 }), ([text, expected], size) => {
    const seen = { thinking: "", text: "" };
    const splitter = splitThinkTags((type, piece) => {
      seen[type] += piece;
    });
    for (let at = 0; at < text.length; at += size) splitter.push(text.slice(at, at + size));
    splitter.flush();
    expect(seen).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

/** Returns the body of the request that follows a reply made of these events. */
async function nextRequest(api, events) {
  const reply = await send(await (await replaying(api, events)).ask("raw/model"));
  const bodies = [];
  const { url } = await listen(async (request, response) => {
    bodies.push(await json(request));
    response.end(streamText(api, {}));
  });
  const { ask } = await providersIn(await freshHome({ providers: { raw: { api, baseUrl: url } } }));
  const prompt = await ask("raw/model");
  const blocks = JSON.parse(JSON.stringify(reply.blocks));
  prompt.append({ role: "assistant", entry: 2, model: "raw/model", blocks, replayReasoning: true });
  prompt.append({ role: "results", results: [{ text: "ok", isError: false }] });
  await send(prompt);
  return bodies[0];
}

test("OpenRouter's reasoning details go back joined, with their signature", async () => {
  const text = { type: "reasoning.text", index: 0 };
  const encrypted = { type: "reasoning.encrypted", data: "opaque", id: "a" };
  const { messages } = await nextRequest("openai-chat", [
    chunk({ reasoning: "Hm", reasoning_details: [{ ...text, text: "Hm" }] }),
    chunk({
      reasoning: "m",
      reasoning_details: [
        { ...text, text: "m" },
        { ...text, signature: "signed" },
      ],
    }),
    chunk({ tool_calls: [{ index: 0, id: "a", function: { name: "read" } }] }),
    chunk({ reasoning_details: [encrypted] }, "tool_calls"),
  ]);
  expect(messages[2].reasoning_details).toEqual([{ ...text, text: "Hmm", signature: "signed" }, encrypted]);
  expect(messages[2].tool_calls[0].id).toBe("a");
});

test("redacted and empty thinking blocks go back unchanged and in order", async () => {
  const content = [
    { type: "redacted_thinking", data: "opaque" },
    { type: "thinking", thinking: "", signature: "signed" },
    { type: "tool_use", id: "toolu_1", name: "read", input: { path: "a" } },
  ];
  const { messages } = await nextRequest("anthropic", [
    ...content.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
    { type: "message_delta", delta: { stop_reason: "tool_use" } },
    { type: "message_stop" },
  ]);
  expect(messages[1].content).toEqual(content);
});

test("Responses items go back whole, or without ids when their reasoning cannot", async () => {
  const status = "completed";
  const content = [{ type: "output_text", text: "Reading.", annotations: [] }];
  const message = { type: "message", id: "msg_1", role: "assistant", status, phase: "commentary", content };
  const call = { type: "function_call", call_id: "call_1", name: "read", arguments: '{ "path": "a" }' };
  const reasoning = { type: "reasoning", id: "rs_1", summary: [] };
  const replayed = async (...output) =>
    (await nextRequest("openai-responses", [{ type: "response.completed", response: { status, output } }])).input.slice(
      1,
      -1,
    );

  const whole = [{ ...reasoning, encrypted_content: "opaque" }, message, { ...call, id: "fc_1", status }];
  expect(await replayed(...whole)).toEqual(whole);
  expect(await replayed(reasoning, ...whole.slice(1))).toEqual([
    { role: "assistant", phase: "commentary", content: "Reading." },
    call,
  ]);
});
