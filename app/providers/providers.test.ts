import { expect, test } from "vitest";
import {
  freshHome,
  MODELS,
  providersIn,
  rawProvider,
  scriptedModel,
  scriptedProviders,
} from "../../e2e/support/providers.ts";
import { WIRE_APIS } from "../contract/choices.ts";

const json = (response, body, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

test("a new home has no providers, and says what a built-in one lacks", async () => {
  const { providers } = await providersIn(await freshHome(), { OPENAI_API_KEY: " " });
  expect(providers.list()).toEqual([]);
  expect(await providers.defaultModel()).toBeNull();
  expect(await providers.models()).toEqual({ models: [], problems: [] });
  await expect(providers.resolve(MODELS[0])).rejects.toMatchObject({
    kind: "key",
    message: "Anthropic needs a key. Add one in Settings, or set ANTHROPIC_API_KEY.",
  });
  await expect(providers.resolve("nobody/model")).rejects.toMatchObject({ kind: "model" });
});

test("the built-in providers come from the environment, and have a default without being asked", async () => {
  const model = await scriptedModel();
  const env = { ...model.env, ANTHROPIC_API_KEY: "wrong", OPENAI_API_KEY: "wrong" };
  const { providers } = await providersIn(await freshHome(), env);
  expect(providers.list()).toEqual([
    { id: "anthropic", api: "anthropic", baseUrl: model.url, key: "environment" },
    { id: "openai", api: "openai-responses", baseUrl: `${model.url}/v1`, key: "environment" },
  ]);
  expect(await providers.defaultModel()).toBe(MODELS[0]);
  const onlyOpenAi = await providersIn(await freshHome(), { ...env, ANTHROPIC_API_KEY: undefined });
  expect(await onlyOpenAi.providers.defaultModel()).toBe(MODELS[1]);
  expect(model.rejected).toEqual([]);
  await expect(providers.remove("openai")).rejects.toThrow("comes from OPENAI_API_KEY");
});

test("an entry named like a preset inherits from it, and one without an address is a problem", async () => {
  const home = await freshHome({ providers: { ollama: {}, mine: { apiKeyEnv: "MY_KEY" } } });
  const { providers } = await providersIn(home, { MY_KEY: "my-key", OPENAI_BASE_URL: "nonsense" });
  expect(providers.list()).toEqual([
    { id: "ollama", api: "openai-chat", baseUrl: "http://127.0.0.1:11434/v1", key: "none" },
  ]);
  expect(providers.problems()).toEqual([
    expect.stringContaining("providers.mine.baseUrl"),
    expect.stringContaining("OPENAI_BASE_URL"),
  ]);
  expect(providers.secretVariables()).toEqual(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "MY_KEY"]);
  expect(providers.secrets()).toEqual(["my-key"]);
});

test("any model of a known provider is accepted, and nothing else", async () => {
  const { providers } = await scriptedProviders();
  providers.checkModelId("chat/maker/unlisted:7b");
  for (const id of ["", "opus", "/opus", "chat/"]) expect(() => providers.checkModelId(id)).toThrow("provider/model");
  for (const id of ["nobody/opus", "constructor/opus"])
    expect(() => providers.checkModelId(id)).toThrow("no provider named");
});

test("a target stays the same until something that shapes its requests changes", async () => {
  const { model, providers, settings } = await scriptedProviders();
  const target = await providers.resolve(MODELS[0]);
  await settings.set(["thinking"], "high");
  await providers.models();
  expect(await providers.resolve(MODELS[0])).toBe(target);
  await providers.save({ id: "anthropic", api: "anthropic", baseUrl: model.url, key: "another" });
  expect(await providers.resolve(MODELS[0])).not.toBe(target);
});

test.for(WIRE_APIS)("testing a %s connection checks the key, reads every page and saves nothing", async (api) => {
  const model = await scriptedModel();
  const { providers } = await providersIn(await freshHome());
  const connection = { id: "mine", api, baseUrl: `${model.url}/v1` };
  expect(await providers.test({ ...connection, key: model.key })).toEqual({ models: 3 });
  await expect(providers.test({ ...connection, key: "wrong" })).rejects.toMatchObject({
    code: "refused",
    message: "mine did not accept the key. Check it and try again.",
  });
  await expect(providers.test(connection)).rejects.toThrow("needs a key");
  expect(providers.list()).toEqual([]);
});

test("testing OpenRouter checks the key although its model list is public", async () => {
  const { url, providers } = await rawProvider("openai-chat", ({ url, headers }, response) => {
    if (url === "/key" && headers.authorization !== "Bearer good") json(response, { error: { code: 401 } }, 401);
    else json(response, { data: [{ id: "a/b" }] });
  });
  const connection = { id: "openrouter", api: "openai-chat", baseUrl: url };
  await expect(providers.test({ ...connection, key: "bad" })).rejects.toThrow("did not accept the key");
  expect(await providers.test({ ...connection, key: "good" })).toEqual({ models: 1 });
});

test("a bad name or address is refused, and a pasted endpoint is cut back to its base", async () => {
  const { url, providers } = await rawProvider("openai-chat", (_, response) => response.end("<html>"));
  const connection = { id: "mine", api: "openai-chat", baseUrl: url };
  for (const id of ["", "a/b", "my server", "__proto__"])
    await expect(providers.save({ ...connection, id })).rejects.toThrow("A provider's name");
  for (const baseUrl of ["nonsense", "file:///tmp", `${url}?key=secret`, url.replace("//", "//me:secret@")])
    await expect(providers.save({ ...connection, baseUrl })).rejects.toThrow(/^The address(?!.*secret)/);
  await expect(providers.test(connection)).rejects.toThrow("does not answer like a model server");
  await providers.save({ ...connection, baseUrl: `${url}/v1/chat/completions` });
  expect(providers.list()[1].baseUrl).toBe(`${url}/v1`);
});

test("the settings override the listing, which overrides the catalog", async () => {
  const data = [
    { id: "router", name: "Router", context_length: 10, architecture: { input_modalities: ["text"] } },
    { id: "groq", context_window: 20, max_completion_tokens: 2 },
    { id: "mistral", max_context_length: 30, capabilities: { vision: true } },
    { id: "llama", meta: { n_ctx: 40 }, capabilities: ["completion"] },
    { id: "vllm", max_model_len: 50, name: 7 },
    { id: "gpt-6.2-sol", context_length: 60 },
    { id: "text-embedding-3" },
    { id: "old", shutdown_date: "2020-01-01" },
    null,
  ];
  const { providers, settings } = await rawProvider("openai-chat", (_, response) => json(response, { data }));
  expect(await providers.defaultModel()).toBe("raw/gpt-6.2-sol");
  await settings.set(["models"], { "raw/groq": { contextWindow: 21 }, "raw/unlisted": {} });
  const { models } = await providers.models();
  expect(
    models.map(({ id, name, contextWindow, maxOutput, vision }) => [id, name, contextWindow, maxOutput, vision]),
  ).toEqual([
    ["raw/groq", "groq", 21, 2, null],
    ["raw/unlisted", "unlisted", null, null, null],
    ["raw/router", "Router", 10, null, false],
    ["raw/mistral", "mistral", 30, null, true],
    ["raw/llama", "llama", 40, null, null],
    ["raw/vllm", "vllm", 50, null, null],
    ["raw/gpt-6.2-sol", "gpt-6.2-sol", 60, 128_000, true],
  ]);
});

test("a provider that cannot be asked is a problem, and a built-in one still offers its models", async () => {
  const model = await scriptedModel();
  const { providers } = await providersIn(await freshHome(), { ...model.env, ANTHROPIC_API_KEY: "wrong" });
  const { models, problems } = await providers.models();
  expect(problems).toEqual([{ provider: "anthropic", message: expect.stringContaining("did not accept the key") }]);
  expect(models.map(({ id }) => id)).toEqual(expect.arrayContaining(MODELS.slice(0, 2)));
});
