import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { KeyCipher } from "../../app/abilities.ts";
import type { DraftBlock } from "../../app/contract/agents.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { type Environment, type Home, locateHome } from "../../app/home.ts";
import { openProviders } from "../../app/providers/providers.ts";
import type { Prompt, PromptSetup, SendOptions } from "../../app/providers/types.ts";
import { openSettings } from "../../app/settings/settings-file.ts";
import { startScriptedModel } from "../scripted-model/index.ts";
import { namedEvent } from "../scripted-model/streams/stream.ts";

export const SETUP: PromptSetup = {
  system: "Be brief.",
  tools: [{ name: "read", description: "Reads a file.", parameters: { type: "object", properties: {} } }],
  cacheKey: "conversation-1",
};

/** A model of each format, as `scriptedProviders` sets them up. */
export const MODELS = ["anthropic/claude-opus-5-6", "openai/gpt-6.2-sol", "chat/qwen3"];

export async function freshHome(settings: object = {}): Promise<Home> {
  const root = await mkdtemp(join(tmpdir(), "parlor-providers-"));
  onTestFinished(() => rm(root, { recursive: true, force: true }));
  const home = locateHome({ PARLOR_HOME: root });
  await writeFile(home.settings, JSON.stringify(settings));
  return home;
}

/** Everything opened here is closed when the test ends. */
export async function providersIn(home: Home, env: Environment = {}, cipher?: KeyCipher) {
  const settings = await openSettings({ path: home.settings, onProblem() {} });
  const providers = await openProviders({ home, env, settings, cipher });
  onTestFinished(() => {
    providers.close();
    settings.close();
  });
  return {
    providers,
    settings,
    /** A prompt that holds one user message. */
    async ask(model: string, text = "Hello"): Promise<Prompt> {
      const prompt = await (await providers.resolve(model)).openPrompt(SETUP);
      prompt.append({ role: "user", text });
      return prompt;
    },
  };
}

export async function scriptedModel(options?: Parameters<typeof startScriptedModel>[0]) {
  const model = await startScriptedModel(options);
  onTestFinished(model.close);
  return model;
}

/** The providers `anthropic`, `openai`, `chat` and `openrouter`, all at one scripted model. */
export async function scriptedProviders(options?: Parameters<typeof startScriptedModel>[0]) {
  const model = await scriptedModel(options);
  const chat = { baseUrl: `${model.url}/v1`, apiKeyEnv: "OPENAI_API_KEY" };
  return { model, ...(await providersIn(await freshHome({ providers: { chat, openrouter: chat } }), model.env)) };
}

export async function listen(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** The provider `raw`, at a server that does whatever the test says. */
export async function rawProvider(api: WireApi, answer: RequestListener) {
  const { server, url } = await listen((request, response) =>
    request.resume().on("end", () => answer(request, response)),
  );
  return { server, url, ...(await providersIn(await freshHome({ providers: { raw: { api, baseUrl: url } } }))) };
}

/** The provider `raw`, which answers every request with these events. */
export function replaying(api: WireApi, events: { type?: string }[]) {
  const text =
    api === "openai-chat"
      ? `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`
      : events.map((event) => namedEvent(event.type ?? "", event)).join("");
  return rawProvider(api, (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).end(text);
  });
}

export function send(prompt: Prompt, options: Partial<SendOptions> & { pieces?: DraftBlock[] } = {}) {
  const { signal } = new AbortController();
  const onPiece = (piece: DraftBlock) => options.pieces?.push(piece);
  return prompt.send({ thinking: "medium", signal, onPiece, onBytes() {}, ...options });
}
