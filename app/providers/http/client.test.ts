import { getEventListeners, once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { streamText } from "../../../e2e/scripted-model/streams/index.ts";
import {
  freshHome,
  listen,
  MODELS,
  providersIn,
  rawProvider,
  scriptedProviders,
  send,
} from "../../../e2e/support/providers.ts";
import { WIRE_APIS } from "../../contract/choices.ts";

describe.each(WIRE_APIS)("%s", (api) => {
  const answer = (_, response) => response.end(streamText(api, { text: "Hi" }));

  test("rounds share one connection and pile up no listeners on the signal", async () => {
    const { server, ask } = await rawProvider(api, (_, response) => {
      response.write(streamText(api, { text: "Hi" }), () => response.end());
    });
    const sockets = [];
    server.on("connection", (socket) => sockets.push(socket));
    const prompt = await ask("raw/model");
    const { signal } = new AbortController();
    for (let round = 0; round < 20; round++) await send(prompt, { signal });
    expect(sockets).toHaveLength(1);
    expect(getEventListeners(signal, "abort").length).toBeLessThanOrEqual(1);
  });

  test("a kept connection that the server has dropped is replaced without an error", async () => {
    const { server, ask } = await rawProvider(api, answer);
    const prompt = await ask("raw/model");
    await send(prompt);
    server.closeAllConnections();
    expect((await send(prompt)).stop).toBe("end");
  });

  test("a fresh connection that is dropped is one failed attempt", async () => {
    const drop = vi.fn((_, response) => response.destroy());
    const { ask } = await rawProvider(api, drop);
    await expect(send(await ask("raw/model"))).rejects.toMatchObject({ kind: "transient" });
    expect(drop).toHaveBeenCalledOnce();
  });

  test("a redirect is not followed", async () => {
    const elsewhere = vi.fn(answer);
    const { url } = await listen(elsewhere);
    const { ask } = await rawProvider(api, (_, response) => response.writeHead(307, { location: url }).end());
    await expect(send(await ask("raw/model"))).rejects.toThrow("redirects elsewhere");
    expect(elsewhere).not.toHaveBeenCalled();
  });

  test("a local server that is not there may not be running", async () => {
    const { server, ask } = await rawProvider(api, answer);
    const prompt = await ask("raw/model");
    await once(server.close(), "close");
    await expect(send(prompt)).rejects.toMatchObject({
      kind: "transient",
      message: expect.stringContaining("may not be running"),
    });
  });

  test("nothing from the SDKs' own environment variables reaches a server or the log", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const names = "API_KEY AUTH_TOKEN ADMIN_KEY ORG_ID PROJECT_ID PROFILE BASE_URL".split(" ");
    for (const maker of ["ANTHROPIC", "OPENAI"]) {
      for (const name of names) vi.stubEnv(`${maker}_${name}`, "ambient");
      vi.stubEnv(`${maker}_CUSTOM_HEADERS`, "x-team: ambient");
      vi.stubEnv(`${maker}_LOG`, "debug");
    }
    const logs = ["debug", "info", "warn"].map((level) => vi.spyOn(console, level));
    onTestFinished(() => void vi.restoreAllMocks());
    const seen = vi.fn(answer);
    const { ask } = await rawProvider(api, seen);
    await send(await ask("raw/model"));
    const { headers } = seen.mock.calls[0][0];
    expect(JSON.stringify(headers)).not.toContain("ambient");
    expect(headers).not.toHaveProperty("authorization");
    for (const log of logs) expect(log).not.toHaveBeenCalled();
    expect(process.env.OPENAI_CUSTOM_HEADERS).toBe("x-team: ambient");
  });
});

describe.each(MODELS)("%s", (id) => {
  test("aborting hangs up and rejects with the signal's reason, before, while waiting and mid-stream", async () => {
    const { model, ask } = await scriptedProviders();
    const prompt = await ask(id);
    const reason = new Error("Stopped");
    const never = new Promise(() => {});
    await expect(send(prompt, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);

    const [waiting, streaming] = [new AbortController(), new AbortController()];
    const stopWaiting = () => {
      waiting.abort(reason);
      return never;
    };
    model.script(stopWaiting, { text: "So far", hold: never });
    await expect(send(prompt, { signal: waiting.signal })).rejects.toBe(reason);
    await expect(send(prompt, { signal: streaming.signal, onPiece: () => streaming.abort(reason) })).rejects.toBe(
      reason,
    );
    await Promise.all(model.requests.map(({ closed }) => closed));
    expect(model.requests).toHaveLength(2);
    expect((await send(prompt)).stop).toBe("end");
  });
});

test("an error thrown by the listener is passed on as it is", async () => {
  const { ask } = await scriptedProviders();
  const error = new Error("The disk is full.");
  const onPiece = () => {
    throw error;
  };
  await expect(send(await ask(MODELS[0]), { onPiece })).rejects.toBe(error);
});

test("a proxy carries remote requests and never local ones", async () => {
  const saying = (text) => (request, response) =>
    request.resume().on("end", () => response.end(streamText("openai-chat", { text })));
  const proxy = await listen(saying("proxy"));
  const { url } = await listen(saying("direct"));
  // The same server, under a spelling that does not count as local.
  const remote = url.replace("127.0.0.1", "[::ffff:7f00:1]");
  const settings = { providers: { local: { baseUrl: url }, remote: { baseUrl: remote } } };
  async function route(model, env) {
    const { ask } = await providersIn(await freshHome(settings), env);
    return (await send(await ask(model))).blocks[0].text;
  }
  expect(await route("remote/model", { HTTP_PROXY: proxy.url })).toBe("proxy");
  expect(await route("local/model", { HTTP_PROXY: proxy.url })).toBe("direct");
  await expect(route("remote/model", { HTTP_PROXY: "http://me:secret@" })).rejects.toMatchObject({
    message: expect.stringContaining("does not hold a valid address"),
    detail: undefined,
  });
});

test("https to a server that speaks plain http is not tried again", async () => {
  const { url } = await listen(() => {});
  const { ask } = await providersIn(await freshHome({ providers: { raw: { baseUrl: url.replace("http", "https") } } }));
  await expect(send(await ask("raw/model"))).rejects.toMatchObject({
    kind: "request",
    message: expect.stringContaining("securely"),
  });
});
