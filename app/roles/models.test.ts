import { expect, test } from "vitest";
import { resolveModel } from "./models.ts";

const IDS = [
  "anthropic/claude-3-5-haiku-20241022",
  "anthropic/claude-haiku-4-5-20251001",
  "anthropic/claude-haiku-4-5",
  "anthropic/claude-sonnet-4-20250514",
  "anthropic/claude-sonnet-5-10",
  "anthropic/claude-sonnet-5-6",
  "router/anthropic/claude-haiku-5.5",
  "router/meta/llama-3.1-405b",
  "router/meta/llama-4-17b",
  "local/qwen3:8b",
];
const providers = {
  list: () => ["anthropic", "router", "local"].map((id) => ({ id })),
  models: async () => ({ models: IDS.map((id) => ({ id, provider: id.split("/")[0] })), problems: [] }),
};
const OPUS = "anthropic/claude-opus-5-6";

test.each([
  [undefined, OPUS, OPUS],
  ["inherit", OPUS, OPUS],
  [" Haiku ", OPUS, "anthropic/claude-haiku-4-5"],
  ["haiku", "router/meta/llama-4-17b", "router/anthropic/claude-haiku-5.5"],
  ["sonnet", "local/qwen3:8b", "anthropic/claude-sonnet-5-10"],
  ["sonnet-5.6", OPUS, "anthropic/claude-sonnet-5-6"],
  ["router/haiku", OPUS, "router/anthropic/claude-haiku-5.5"],
  ["claude-haiku-4-5-20251001", OPUS, "anthropic/claude-haiku-4-5-20251001"],
  ["llama", null, "router/meta/llama-4-17b"],
  ["meta/llama-3.1-405b", OPUS, "router/meta/llama-3.1-405b"],
  ["qwen3:8b", OPUS, "local/qwen3:8b"],
  ["local/unlisted", OPUS, "local/unlisted"],
  ["anthropic/claude-next-9", OPUS, "anthropic/claude-next-9"],
])("%s, under %s, is %s", async (name, inherited, expected) => {
  expect(await resolveModel(name, inherited, providers)).toBe(expected);
});

test.each(["son", "5", "haiku-9", "gemini", "nobody/haiku", "local/", "*"])(
  "%s matches nothing, and the error lists the models",
  async (name) => {
    await expect(resolveModel(name, OPUS, providers)).rejects.toThrow(
      `No model matches "${name}". The models are: ${IDS.join(", ")}.`,
    );
  },
);
