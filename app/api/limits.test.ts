import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { calls } from "../contract/calls.ts";
import { createClient } from "../contract/client.ts";
import { MAX_JSON_DEPTH, MAX_JSON_VALUES, pastJsonLimits } from "../contract/json-limits.ts";
import { MAX_CALL_BYTES } from "../contract/limits.ts";

const wrapped = (depth, json) => "[".repeat(depth) + json + "]".repeat(depth);

test("every call, whatever its schema allows, is bounded in size, in depth and in values", async () => {
  const rig = await startRig();
  const answerTo = (call, input) =>
    new Promise<string>((resolve) =>
      rig.parlor().connect(resolve).receive(`{"id":7,"call":"${call}","input":${input}}`),
    );
  const refusal = (words) => ({ id: 7, error: { code: "refused", message: expect.stringContaining(words) } });

  for (const call of Object.keys(calls))
    expect(JSON.parse(await answerTo(call, wrapped(MAX_JSON_DEPTH, "1")))).toEqual(refusal("200 levels"));
  const values = `{"inputs":[${"1,".repeat(MAX_JSON_VALUES)}1]}`;
  expect(JSON.parse(await answerTo("input.collect", values))).toEqual(refusal("250,000 values"));
  const bytes = `{"id":1,"text":"${"x".repeat(MAX_CALL_BYTES)}"}`;
  expect(JSON.parse(await answerTo("screen.reply", bytes))).toEqual(refusal("16 MB"));

  await expect(rig.call("cones.create", { name: "x".repeat(1_513) })).rejects.toThrow(
    "name: it holds at most 512 characters, and this has 1,513.",
  );
  const prices = { ...Array(101).fill({ input: 1, output: 1 }) };
  await expect(rig.call("budgets.save", { budgets: {}, prices })).rejects.toThrow("at most 100 prices");
  expect((await answerTo("cones.list", `{"${"x".repeat(10_000)}":1}`)).length).toBeLessThan(500);
});

test("a client refuses a call of too many bytes itself, and so keeps its connection", async () => {
  const sent = [];
  const { call } = createClient({ send: (message) => sent.push(message) });
  await expect(call("mcp.add", { config: "數".repeat(MAX_CALL_BYTES / 3) })).rejects.toThrow("16 MB");
  expect(sent).toEqual([]);
});

test("brackets, commas and escapes inside a string count for nothing", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},a\n') });
  const isExact = (strings) => {
    const json = `[${JSON.stringify(strings).slice(1, -1)}${strings.length > 0 ? "," : ""}[]]`;
    expect(pastJsonLimits(wrapped(MAX_JSON_DEPTH - 2, json))).toBeUndefined();
    expect(pastJsonLimits(wrapped(MAX_JSON_DEPTH - 1, json))).toContain("deep");
  };
  fc.assert(fc.property(fc.array(text), isExact), { seed: 7 });
  const list = (length) => JSON.stringify(Array(length).fill(","));
  expect(pastJsonLimits(list(MAX_JSON_VALUES))).toBeUndefined();
  expect(pastJsonLimits(list(MAX_JSON_VALUES + 1))).toContain("values");
});
