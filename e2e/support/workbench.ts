import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { systemClock } from "../../app/clock.ts";
import type { Mode } from "../../app/contract/choices.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { createEvents } from "../../app/engine/events.ts";
import type { Call, ToolResult } from "../../app/engine/tool.ts";
import { type Environment, locateHome } from "../../app/home.ts";
import { openPolicy } from "../../app/policy/policy.ts";
import { createSecrets } from "../../app/secrets.ts";
import { openShell } from "../../app/shell/shell.ts";
import { openSlots } from "../../app/slots/slots.ts";
import { openBlobs } from "../../app/store/blobs.ts";
import { openStore } from "../../app/store/store.ts";
import { openTables } from "../../app/store/tables.ts";
import { coreTools } from "../../app/tools/index.ts";
import { limitResult } from "../../app/tools/output-limit.ts";

interface CallOptions extends Partial<Pick<Call, "signal" | "print" | "ask">> {
  agent?: "cone" | "cone-2";
  /** Runs once `begin` has committed. */
  onBegin?(intent: unknown): unknown;
  /** Recovers a call that had begun with this intent, instead of running it. */
  recover?: unknown;
}

interface WorkbenchOptions {
  mode?: Mode;
  env?: Environment;
  secretVariables?(): string[];
}

/** The real tools on a real store, folder and sandbox, called as the engine calls them. All is removed after the test. */
export function openWorkbench({ mode = "auto", secretVariables = () => [], ...options }: WorkbenchOptions = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "parlor-tools-")));
  const folder = join(root, "work");
  const home = locateHome({ HOME: root });
  for (const path of [folder, home.private]) mkdirSync(path, { recursive: true });
  const store = openStore({ file: home.database, onEffectError: console.error });
  const { agents, entries, waits } = openTables(store);
  for (const id of ["cone", "cone-2"]) {
    agents.insert({
      id,
      name: id,
      folder,
      model: "local/small",
      thinking: "low",
      mode,
      modeAfterPlan: "auto",
      createdAt: 0,
    });
  }
  const env = { PATH: process.env.PATH, HOME: root, TERM: "xterm", ...options.env };
  const shell = openShell({ store, env, secretVariables });
  const blobs = openBlobs(home.blobs);
  const secrets = createSecrets();
  const slots = openSlots({ store, entries, agents, blobs, secrets, log: console.error });
  const notices: string[] = [];
  const policy = openPolicy({
    store,
    waits,
    home,
    env,
    events: createEvents(store),
    clock: systemClock,
    agentSocket: join(home.agentSocket, "none"),
    notify: async (_agent, text) => void notices.push(text),
  });
  const tokens = { issue: () => ({ variables: { PARLOR_SOCKET: "", PARLOR_TOKEN: "" }, revoke() {} }) };
  const startInBackground = () => Promise.reject(new Error("Background commands need the engine: use startRig."));
  const tools = coreTools({ store, blobs, slots, home, shell, policy, tokens, startInBackground });
  let calls = 0;
  onTestFinished(async () => {
    await shell.close();
    await policy.close();
    store.close();
    rmSync(root, { recursive: true, force: true });
  });

  async function use(name: string, raw: unknown, options: CallOptions = {}): Promise<ToolResult | undefined> {
    const tool = tools.find((tool) => tool.name === name);
    const agent = agents.get(options.agent ?? "cone");
    if (!tool || !agent) throw new Error(`No ${name} tool, or no such agent.`);
    const { signal = new AbortController().signal, print = () => {}, ask = unexpected } = options;
    const begin: Call["begin"] = async (intent, alongside) => {
      await store.commit(() => {
        signal.throwIfAborted();
        alongside?.();
      });
      await options.onBegin?.(JSON.parse(JSON.stringify(intent)));
    };
    // The core tools use neither the run nor the invocation.
    const call = {
      id: `${++calls}.0`,
      tool: name,
      agent,
      signal,
      print,
      begin,
      ask,
      masking: secrets.masking,
      timingOut: (): string[] => [],
    } as Call;
    const input = tool.input.parse(raw);
    const attempt = options.recover ? tool.recover?.(input, options.recover, call) : tool.run(input, call);
    const result = await attempt?.catch((error): ToolResult => ({ status: "error", text: messageOf(error) }));
    if (!result) return undefined;
    const limited = await limitResult(result, call, { home, slots });
    store.transaction(() => limited.commit?.());
    return { status: "ok", ...limited };
  }

  return {
    root,
    folder,
    home,
    store,
    agents,
    blobs,
    slots,
    shell,
    /** All of the slot that a cut result names. */
    async kept(result: string) {
      const slot = await slots.find("cone", /The slot "(.+?)"/.exec(result)?.[1] ?? "");
      return slots.read(slot, { start: 0, end: slot.bytes });
    },
    use,
    notices,
    sight: () => policy.sight(agents.get("cone") as Call["agent"]),
    at: (path: string) => join(folder, path),
    get: (path: string, encoding: BufferEncoding = "utf8") => readFileSync(join(folder, path), encoding),
    put(path: string, content: string | Uint8Array) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    },
  };
}

const unexpected: Call["ask"] = ({ summary }) => Promise.reject(new Error(`A card was raised: ${summary}`));

/** A sandbox numbers its processes anew, so they are known by something unique in their arguments. */
export function anyRunning(word: string): boolean {
  return spawnSync("ps", ["-axww", "-o", "args="], { encoding: "utf8" }).stdout.includes(word);
}

/** A zombie has ended, even where nothing reaps it. */
export function isRunning(pid: number | string): boolean {
  const { stdout } = spawnSync("ps", ["-o", "state=", "-p", String(pid).trim()], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
