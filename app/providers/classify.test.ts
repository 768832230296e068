import { describe, expect, test } from "vitest";
import { MODELS, rawProvider, scriptedProviders, send } from "../../e2e/support/providers.ts";
import { classify } from "./classify.ts";

const endpoint = { id: "p", name: "P", api: "openai-chat", baseUrl: "http://127.0.0.1", key: "sk-secret" };
const failure = async (prompt) =>
  send(prompt).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.each(MODELS)("%s", (id) => {
  test("each status has its kind, after exactly one attempt", async () => {
    const { model, ask } = await scriptedProviders();
    const prompt = await ask(id);
    const kinds = [
      ...[408, 409, 429, 500, 503, 529].map((status) => [{ status }, "transient"]),
      ...[400, 422].map((status) => [{ status }, "request"]),
      ...[401, 403].map((status) => [{ status }, "key"]),
      [{ status: 402 }, "billing"],
      [{ status: 404 }, "model"],
      [{ status: 429, code: "enforced_spend_limit_reached" }, "billing"],
      [{ status: 429, code: "insufficient_quota" }, "billing"],
      [{ status: 500, headers: { "x-should-retry": "false" } }, "request"],
      [{ status: 400, headers: { "x-should-retry": "true" } }, "transient"],
    ];
    for (const [error, kind] of kinds) {
      model.script({ error });
      expect((await failure(prompt)).kind, JSON.stringify(error)).toBe(kind);
    }
    expect(model.requests).toHaveLength(kinds.length);
  });

  test("a plain sentence leads, with the provider's words and the wait it asks for beside it", async () => {
    const { model, ask } = await scriptedProviders();
    model.script({ error: { status: 429, message: `Slow down, ${model.key}`, headers: { "retry-after": "120" } } });
    expect(await failure(await ask(id))).toMatchObject({
      message: expect.stringContaining("is limiting how fast"),
      detail: "Slow down, [key]",
      retryAfterMs: 120_000,
    });
  });

  test("an unknown model, a full window and a corrupt image are told apart", async () => {
    const { ask } = await scriptedProviders({ contextWindow: 5000 });
    expect((await failure(await ask(`${id}-missing`))).kind).toBe("model");
    expect((await failure(await ask(id, "word ".repeat(9000)))).kind).toBe("overflow");
    const prompt = await ask(id);
    prompt.append({ role: "user", text: "Look", images: [{ mediaType: "image/png", base64: "AAAA" }] });
    expect((await failure(prompt)).kind).toBe("image");
  });
});

test("refused reasoning is its own kind, so that the request can be sent without it", async () => {
  const { model, ask } = await scriptedProviders({ respond: () => ({ thinking: "Hmm", text: "Hi" }) });
  for (const id of MODELS.slice(0, 2)) {
    const { blocks } = await send(await ask(id));
    if (blocks[0].wire.reasoning) blocks[0].wire.reasoning.encrypted_content = "another account's";
    const prompt = await ask(id, "An edited start");
    prompt.append({ role: "assistant", entry: 2, model: id, blocks, replayReasoning: true });
    prompt.append({ role: "user", text: "Go on" });
    expect((await failure(prompt)).kind).toBe("reasoning");
  }
  expect(model.rejected).toHaveLength(2);
});

test.for([
  [200, "text/html", "<h1>Sign in to the wifi</h1>", "request", /does not answer like a model server/],
  [200, "application/json", '{"error":"Unexpected endpoint"}', "request", /does not answer like a model server/],
  [404, "text/plain", "404 page not found", "request", /Check its address/],
  [502, "text/html", `<p>${"Bad gateway ".repeat(9000)}</p>`, "transient", /had an error/],
  [400, "application/json", '[{"error":{"code":400,"message":"API key not valid."}}]', "key", /needs a key/],
])("a %i of %s from something else than a model is explained", async ([status, type, body, kind, sentence]) => {
  const { ask } = await rawProvider("openai-chat", (_, response) =>
    response.writeHead(status, { "content-type": type }).end(body),
  );
  const error = await failure(await ask("raw/model"));
  expect(error).toMatchObject({ kind, message: expect.stringMatching(sentence) });
  expect(error.detail.length).toBeLessThanOrEqual(2000);
});

test.for([
  [400, { message: "prompt too long; exceeded max context length" }, "overflow"],
  [500, { message: "the request exceeds the available context size" }, "overflow"],
  [400, { message: "tokens to keep is greater than the context length" }, "overflow"],
  [400, { message: "The input token count (9) exceeds the maximum" }, "overflow"],
  [400, { message: "This model's maximum prompt length is 9" }, "overflow"],
  [400, { message: "Please reduce the length of the messages" }, "overflow"],
  [429, { message: "Too many tokens a minute: reduce the length" }, "transient"],
  [400, { message: "Provider returned error", metadata: { raw: "prompt is too long" } }, "overflow"],
  [400, { message: "You have reached your specified API usage limits." }, "billing"],
  [429, { code: "project_spend_limit_exceeded" }, "billing"],
  [400, { message: "This model requires 30-day data retention" }, "model"],
  [400, { code: "content_filter", message: "Filtered" }, "filter"],
  [400, { message: "tools.0: the image field is unknown" }, "request"],
  [undefined, { type: "overloaded_error" }, "transient"],
  [undefined, { type: "invalid_request_error" }, "request"],
  [undefined, { type: "insufficient_quota" }, "billing"],
  [undefined, { code: "context_length_exceeded" }, "overflow"],
  [undefined, { code: 502, message: "Upstream" }, "transient"],
  [undefined, { code: 400, message: "No" }, "request"],
  [undefined, { code: "tool_use_failed", type: "invalid_request_error", status_code: 400 }, "transient"],
])("status %s with %j is of kind %s", ([status, error, kind]) => {
  expect(classify(endpoint, { status, body: { error } }).kind).toBe(kind);
});

test("too many bytes is blamed on images when there are some", () => {
  expect(classify(endpoint, { status: 413, body: "" }, true).kind).toBe("image");
  expect(classify(endpoint, { status: 413, body: "" }, false).kind).toBe("overflow");
});

test("the wait is read in milliseconds, seconds or as a date, and nonsense is ignored", () => {
  const wait = (headers) => classify(endpoint, { status: 429, headers: new Headers(headers), body: "" }).retryAfterMs;
  expect(wait({ "retry-after-ms": "250", "retry-after": "9" })).toBe(250);
  expect(wait({ "retry-after": "1.5" })).toBe(1500);
  expect(wait({ "retry-after": new Date(Date.now() + 7_200_000).toUTCString() })).toBeGreaterThan(3_600_000);
  expect(wait({ "retry-after": new Date(0).toUTCString() })).toBe(0);
  expect(wait({ "retry-after": "soon" })).toBeUndefined();
  expect(wait({})).toBeUndefined();
});
