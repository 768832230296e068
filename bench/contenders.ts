import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { locateHome } from "../app/home.ts";
import { startParlor } from "../e2e/support/command.ts";
import type { TimedModel } from "./timed-model.ts";
import type { Workspace } from "./workspace.ts";

export const PEERS_FOLDER = join(import.meta.dirname, "peers");

export interface Setting {
  workspace: Workspace;
  model: TimedModel;
  /** Parlor's settings.json; the peers have no such choices. */
  settings?: Record<string, unknown>;
  /** How many the others hold at once. Parlor's model starts scoops instead. */
  conversations?: number;
}

export interface Contender {
  name: string;
  /** Starts its process on one request of work. */
  start(setting: Setting): Promise<ChildProcess>;
  /** Starts it again after a kill, if it is durable. `atOnce` turns off any pause that it makes before a retry. */
  resume?(setting: Setting, atOnce: boolean): ChildProcess;
}

const MODEL = { id: "bench", contextWindow: 10_000_000, maxOutput: 8192 };

function runParlor({ workspace }: Pick<Setting, "workspace">, ...args: string[]) {
  const command = startParlor(args, workspace.folder, workspace.env);
  workspace.own(command.child);
  return command;
}

/** Resolves with the host once it is ready. */
export async function serveParlor(setting: Omit<Setting, "model"> & { model: Pick<TimedModel, "api" | "baseUrl"> }) {
  const { workspace, model, settings } = setting;
  const home = locateHome(workspace.env);
  const { id, ...limits } = MODEL;
  mkdirSync(home.root, { recursive: true });
  writeFileSync(
    home.settings,
    JSON.stringify({
      model: `bench/${id}`,
      providers: { bench: { api: model.api, baseUrl: model.baseUrl, apiKeyEnv: "BENCH_KEY" } },
      models: { [`bench/${id}`]: limits },
      limits: { maxRounds: 100_000 },
      ...settings,
    }),
  );
  const host = runParlor(setting, "serve", "--port", "0");
  return { child: host.child, url: await host.printed(/^http\S+(?=\n)/) };
}

export const parlor: Contender = {
  name: "Parlor",
  async start(setting) {
    const { child } = await serveParlor(setting);
    runParlor(setting, "send", "--no-wait", "Go");
    return child;
  },
  resume: (setting) => runParlor(setting, "serve", "--port", "0").child,
};

function piModel({ api, baseUrl }: TimedModel) {
  return {
    id: MODEL.id,
    name: MODEL.id,
    provider: "bench",
    api: { anthropic: "anthropic-messages", "openai-responses": api, "openai-chat": "openai-completions" }[api],
    baseUrl,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: MODEL.contextWindow,
    maxTokens: MODEL.maxOutput,
  };
}

function runNode({ workspace }: Setting, args: string[], env = {}): ChildProcess {
  const options = { cwd: workspace.folder, env: { ...workspace.env, ...env } };
  return workspace.own(spawn(process.execPath, args, { ...options, stdio: ["ignore", "ignore", "inherit"] }));
}

function runPiDurable(setting: Setting, atOnce = false): ChildProcess {
  const database = join(setting.workspace.user, "pi.sqlite");
  const { model, conversations = 1 } = setting;
  const options = JSON.stringify({ model: piModel(model), database, conversations, atOnce });
  return runNode(setting, [join(PEERS_FOLDER, "pi-durable.mjs"), options]);
}

export const piDurable: Contender = {
  name: "pi-durable",
  start: async (setting) => runPiDurable(setting),
  resume: runPiDurable,
};

export const floor: Contender = {
  name: "Floor",
  async start(setting) {
    const { workspace, model, conversations = 1 } = setting;
    const database = join(workspace.user, "floor.sqlite");
    return runNode(setting, [join(import.meta.dirname, "floor.mjs"), model.baseUrl, database, String(conversations)]);
  },
};

const piCodingAgent: Contender = {
  name: "pi-coding-agent",
  async start(setting) {
    const { provider, api, baseUrl, ...model } = piModel(setting.model);
    const folder = join(setting.workspace.user, ".pi/agent");
    const providers = { [provider]: { api, baseUrl, apiKey: "sk-bench", models: [model] } };
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "models.json"), JSON.stringify({ providers }));
    const pi = join(PEERS_FOLDER, "node_modules/.bin/pi");
    return runNode(setting, [pi, "--model", `${provider}/${model.id}`, "-p", "Go"], { PI_OFFLINE: "1" });
  },
};

export const CONTENDERS = [parlor, piDurable, piCodingAgent, floor];
