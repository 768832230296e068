import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { rawProvider, replaying, send } from "../../e2e/support/providers.ts";
import { MAX_JSON_DEPTH } from "../contract/json-limits.ts";
import { MAX_MODELS } from "./listing.ts";
import { MAX_REPLY_BLOCKS, MAX_REPLY_CHARS } from "./reply-builder.ts";

const chunk = (delta, finish_reason?) => ({ choices: [{ delta, finish_reason }] });
const event = (delta) => `data: ${JSON.stringify(chunk(delta))}\n\n`;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

/** The reply of a server that writes until it is hung up on. */
async function endless(piece: (index: number) => string, status = 200) {
  const { ask } = await rawProvider("openai-chat", (_, response) => {
    const pieces = Iterator.from({ next: () => ({ value: 0, done: false }) }).map((_, index) => piece(index));
    Readable.from(pieces).pipe(response.writeHead(status));
  });
  return send(await ask("raw/model"));
}

test("endless text is kept up to the limit, and ends as if the model had met its own", async () => {
  const { stop, blocks } = await endless(() => event({ content: " ".repeat(100_000) }));
  expect([stop, blocks[0].text.length]).toEqual(["length", MAX_REPLY_CHARS]);
});

test("so does an endless list of calls", async () => {
  const { stop, blocks } = await endless((index) => event({ tool_calls: [{ index, function: { name: "read" } }] }));
  expect([stop, blocks.length]).toEqual(["length", MAX_REPLY_BLOCKS]);
});

test("arguments that arrive whole count too", async () => {
  const item = { type: "function_call", name: "write", arguments: `"${"x".repeat(MAX_REPLY_CHARS)}"` };
  const { ask } = await replaying("openai-responses", [{ type: "response.output_item.done", output_index: 0, item }]);
  expect(await send(await ask("raw/model"))).toMatchObject({ stop: "length", blocks: [{ input: null }] });
});

test.each([
  ["An event holds more than 32,000,000 characters.", 200, (index) => (index ? "x".repeat(2 ** 20) : "data: ")],
  ["An event nests more than 200 levels deep.", 200, () => `data: {"error":${nested(50_000)}}\n\n`],
  ["The answer is larger than 32 MB.", 500, () => "x".repeat(2 ** 20)],
])("a failure says which limit was passed: %s", async (detail, status, piece) => {
  await expect(endless(piece, status)).rejects.toMatchObject({ kind: "transient", detail });
});

test("arguments that nest too deeply, and counts that are no counts, are left out of a reply", async () => {
  const calls = [0, 1].map((index) => ({ index, function: { name: "a", arguments: nested(MAX_JSON_DEPTH + index) } }));
  const usage = { prompt_tokens: 1e300, completion_tokens: "many" };
  const { ask } = await replaying("openai-chat", [{ ...chunk({ tool_calls: calls }, "stop"), usage }]);
  const reply = await send(await ask("raw/model"));
  expect(reply).toMatchObject({ usage: null, blocks: [{ input: expect.any(Array) }, { input: null }] });
});

test("of a list of models that is too long, the beginning is offered", async () => {
  const data = Array.from({ length: MAX_MODELS + 1 }, (_, index) => ({ id: `m${index}` }));
  const { providers } = await rawProvider("openai-chat", (_, response) => response.end(JSON.stringify({ data })));
  const { models } = await providers.models();
  expect([models.length, models[0].id]).toEqual([MAX_MODELS, "raw/m0"]);
});
