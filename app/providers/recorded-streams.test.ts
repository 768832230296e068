import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replaying, send } from "../../e2e/support/providers.ts";
import { ProviderError } from "./provider-error.ts";

const folder = process.env.PARLOR_RECORDED_STREAMS;
const read = (name) => readFileSync(join(folder, name), "utf8");
const recordings = folder ? Object.entries(JSON.parse(read("expected.json"))) : [];
const textOf = (blocks, type) => blocks.flatMap((block) => (block.type === type ? block.text : [])).join("");

test.skipIf(!folder)("PARLOR_RECORDED_STREAMS holds recordings", () => {
  expect(recordings.length).toBeGreaterThan(0);
});

test.for(recordings)("the recording %s gives its expected result", async ([name, expected]) => {
  const events = read(name).trim().split("\n");
  const { ask } = await replaying(
    name.split("/")[0],
    events.map((line) => JSON.parse(line)),
  );
  const pieces = [];
  const reply = await send(await ask("raw/model"), { pieces }).catch((error) => {
    expect(error).toBeInstanceOf(ProviderError);
    return { blocks: pieces, stop: "error", usage: null };
  });

  expect({
    text: textOf(reply.blocks, "text"),
    thinking: reply.blocks.some(({ type }) => type === "thinking"),
    toolCalls: reply.blocks.filter(({ type }) => type === "call").map(({ name, input }) => ({ name, input })),
    stop: reply.stop,
    usage: reply.usage && { input: reply.usage.input, output: reply.usage.output },
  }).toEqual(expected);
  expect(textOf(pieces, "text")).toBe(expected.text);
  expect(textOf(pieces, "thinking")).toBe(textOf(reply.blocks, "thinking"));
  expect(textOf(pieces, "call")).toBe(expected.toolCalls.map(({ name }) => name).join(""));
});
