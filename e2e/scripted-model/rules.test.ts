import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { scriptedModel } from "../support/providers.ts";

async function post(model, path, body, key = model.key) {
  const headers = { authorization: `Bearer ${key}`, "anthropic-version": "2026-10-21" };
  const response = await fetch(`${model.url}/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  return { status: response.status, text: await response.text() };
}

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const hi = user("Hi");
const png = (width) =>
  sharp({ create: { width, height: 2, channels: 3, background: "red" } })
    .png()
    .toBuffer();
const [small, wide] = [await png(64), await png(8001)];

const FORMATS = {
  messages: {
    body: (messages, more) => ({ model: "claude-opus-5-6", stream: true, max_tokens: 9999, messages, ...more }),
    call: (id, name = "read") => assistant([{ type: "tool_use", id, name, input: {} }]),
    result: (id) => user([{ type: "tool_result", tool_use_id: id, content: "ok" }]),
    image: (bytes) =>
      user([{ type: "image", source: { type: "base64", media_type: "image/png", data: bytes.toString("base64") } }]),
  },
  responses: {
    body: (input, more) => ({ model: "gpt-6.2-sol", stream: true, store: false, input, ...more }),
    call: (call_id, name = "read") => ({ type: "function_call", call_id, name, arguments: "{}" }),
    result: (call_id) => ({ type: "function_call_output", call_id, output: "ok" }),
    image: (bytes) => user([{ type: "input_image", image_url: `data:image/png;base64,${bytes.toString("base64")}` }]),
  },
  "chat/completions": {
    body: (messages, more) => ({ model: "gpt-6.2-sol", stream: true, messages, ...more }),
    call: (id, name = "read") => ({
      role: "assistant",
      tool_calls: [{ id, type: "function", function: { name, arguments: "{}" } }],
    }),
    result: (tool_call_id) => ({ role: "tool", tool_call_id, content: "ok" }),
    image: (bytes) =>
      user([{ type: "image_url", image_url: { url: `data:image/png;base64,${bytes.toString("base64")}` } }]),
  },
};

describe.each(Object.entries(FORMATS))("%s", (path, { body, call, result, image }) => {
  const round = [hi, call("a"), result("a")];
  const mark = { type: "text", text: "x", cache_control: { type: "ephemeral" } };
  const reasoning = { type: "reasoning", id: "rs_1", summary: [] };
  const forged = assistant([
    { type: "thinking", thinking: "Hmm", signature: "forged" },
    { type: "text", text: "Hi" },
  ]);
  const ownFaults = {
    messages: [
      [body([hi], { thinking: { type: "disabled" } }), /not supported/],
      [body([hi], { model: "claude-haiku-4-5", thinking: { type: "adaptive" } }), /not supported/],
      [body([hi], { model: "claude-haiku-4-5", thinking: { type: "enabled", budget_tokens: 9999 } }), /greater than/],
      [body([hi], { model: "claude-opus-4-6", output_config: { effort: "xhigh" } }), /xhigh/],
      [body([user(Array(4).fill(mark))], { cache_control: mark.cache_control }), /maximum of 4/],
      [body([hi, forged, hi]), /Invalid `signature`/],
      [
        body([hi, call("a"), user([{ type: "text", text: "x" }, ...FORMATS.messages.result("a").content])]),
        /must come first/,
      ],
    ],
    responses: [
      [body([hi], { store: undefined }), /store/],
      [body([hi], { reasoning: { effort: "none" } }), /not supported/],
      [body([hi, reasoning, ...round.slice(1)]), /not persisted/],
      [body([hi, { ...reasoning, encrypted_content: "forged" }, ...round.slice(1)]), /could not be verified/],
      [body([hi, { ...call("a"), id: "fc_1r" }, result("a")]), /required 'reasoning' item/],
    ],
    "chat/completions": [
      [body(round, { model: "deepseek-flash" }), /reasoning_content/],
      [body(round, { model: "gemini-3.8-flash" }), /thought_signature/],
      [body(round, { model: "mistral-medium-latest" }), /length of 9/],
    ],
  };

  test("a legal request is served, and each fault is refused for its own reason", async () => {
    const model = await scriptedModel({ contextWindow: 5000 });
    expect((await post(model, path, body([...round, image(small)]))).status).toBe(200);
    expect((await post(model, path, body([hi]), "wrong")).status).toBe(401);
    expect((await post(model, path, body([hi], { model: "missing" }))).status).toBe(404);
    const faults = [
      [body([hi, call("a"), hi]), /without results/],
      [body([hi, call("a"), hi, result("a")]), /without results/],
      [body([hi, result("a")]), /has no call/],
      [body([...round, call("a"), result("a")]), /unique/],
      [body([hi, call("a.b"), result("a.b")]), /pattern/],
      [body([hi, call("a", "no such"), result("a")]), /name.*pattern/],
      [body([user(" ")]), /content/],
      [body([user([])]), /content/],
      [body([hi, assistant("Hello")]), /end with a user/],
      [body([{ ...hi, entry: 1 }]), /entry/],
      [body([hi], { folder: "/home" }), /folder/],
      [body([hi], { temperature: 1 }), /temperature/],
      [body([user("cut \ud83c")]), /surrogate/],
      [body([image(small.subarray(0, -20))]), /process image/],
      [body([image(wide)]), /dimensions/],
      [body([user("word ".repeat(9000))]), /too long|context/],
      ...ownFaults[path],
    ];
    for (const [request, reason] of faults) {
      expect((await post(model, path, request)).status, String(reason)).toBeGreaterThanOrEqual(400);
      expect(model.rejected.at(-1).reason).toMatch(reason);
    }
    expect(model.requests).toHaveLength(1);
  });
});

test("a signature holds only for its own text, prefix and place, whatever the cache marks", async () => {
  const model = await scriptedModel({ respond: () => ({ thinking: "Hmm", text: "Hi" }) });
  const { body } = FORMATS.messages;
  const said = { type: "text", text: "Hi" };
  const thought = [];
  const conversation = (blocks, first = hi) => [
    first,
    ...blocks.flatMap((block) => [assistant(block ? [block, said] : [said]), hi]),
  ];
  while (thought.length < 3) {
    const { text } = await post(model, "messages", body(conversation(thought)));
    thought.push({ type: "thinking", thinking: "Hmm", signature: /"signature":"([^"]+)"/.exec(text)[1] });
  }
  const status = async (...args) => (await post(model, "messages", body(...args))).status;
  const [a, b, c] = thought;
  expect(await status(conversation([a, b, c], user([{ ...said, cache_control: { type: "ephemeral" } }])))).toBe(200);
  expect(await status(conversation([null, b, c]))).toBe(200);
  expect(await status(conversation([a, null, c]))).toBe(400);
  expect(await status(conversation([{ ...a, thinking: "Altered" }]))).toBe(400);
  expect(await status(conversation([a], user("Edited")))).toBe(400);
  expect(await status(conversation([a]), { system: "New" })).toBe(400);
});
