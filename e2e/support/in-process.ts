import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Clock } from "../../app/clock.ts";
import type { CallInput } from "../../app/contract/calls.ts";
import { type Client, createClient } from "../../app/contract/client.ts";
import type { Entry } from "../../app/contract/entries.ts";
import type { ParlorEvent } from "../../app/contract/events.ts";
import { exportParts } from "../../app/contract/export.ts";
import { type Environment, locateHome } from "../../app/home.ts";
import { openParlor, type Parlor, type ParlorOptions } from "../../app/parlor.ts";
import { type Responder, startScriptedModel } from "../scripted-model/index.ts";
import { createFakeClock } from "./fake-clock.ts";

export interface RigOptions {
  settings?: Record<string, unknown>;
  respond?: Responder;
  /** What the scripted model enforces. */
  contextWindow?: number;
  /** false: no provider is set up. */
  configured?: boolean;
  env?: Environment;
  /** In place of the fake one. */
  clock?: Clock;
  resolveHost?: ParlorOptions["resolveHost"];
  /** Prepares the user's home folder before Parlor first starts. */
  before?(rig: { user: string; folder: string }): void;
}

export type Rig = Awaited<ReturnType<typeof openRig>>;

/** A rig that is taken down with the test, which also fails if any request was illegal. */
export async function startRig(options: RigOptions = {}): Promise<Rig> {
  const rig = await openRig(options);
  onTestFinished(async () => {
    await rig.dispose();
    expect(rig.model.rejected).toEqual([]);
  });
  return rig;
}

/** The whole product in this process: real store, tools and HTTP, with a fake clock and the scripted model. */
export async function openRig({ settings, respond, configured = true, ...options }: RigOptions = {}) {
  const user = realpathSync(mkdtempSync(join(tmpdir(), "parlor-")));
  const folder = join(user, "project");
  const model = await startScriptedModel({ respond, contextWindow: options.contextWindow });
  const env = { PATH: process.env.PATH, HOME: user, ...(configured && model.env), ...options.env };
  const home = locateHome(env);
  const clock = createFakeClock();
  const events: ParlorEvent[] = [];
  let nextEvent = Promise.withResolvers<void>();
  let life: {
    parlor?: Parlor;
    client?: Client;
    commitsLeft: number;
    isOff?: true;
    /** Set if the last commit is to be lost. */
    beforeLast?: () => void;
    cut: PromiseWithResolvers<() => void>;
  };

  mkdirSync(folder);
  mkdirSync(home.root);
  const providers = configured && {
    chat: { api: "openai-chat", baseUrl: `${model.url}/v1`, apiKeyEnv: "OPENAI_API_KEY" },
  };
  writeFileSync(
    home.settings,
    JSON.stringify({
      webhookPort: 0,
      ...(providers && { providers, model: "anthropic/claude-opus-5-6" }),
      ...settings,
    }),
  );
  options.before?.({ user, folder });

  /** Keeps the database as it is this instant. Returns what puts that back. */
  function keepDatabase(): () => void {
    const files = ["", "-wal", "-shm"].map((suffix) => home.database + suffix);
    const kept = files.slice(0, 2).flatMap((path) => (existsSync(path) ? { path, content: readFileSync(path) } : []));
    return () => {
      for (const path of files) rmSync(path, { force: true });
      for (const { path, content } of kept) writeFileSync(path, content);
    };
  }

  /** Lets the host do nothing more that lasts. */
  function cutPower(restore = keepDatabase()) {
    life.isOff = true;
    life.commitsLeft = Number.POSITIVE_INFINITY;
    life.client?.disconnect();
    announce();
    void life.parlor?.close();
    life.cut.resolve(restore);
  }

  function onCommit() {
    // Closing takes a while, in which other agents would go on to commit, and then to act.
    if (life.isOff) throw new Error("The power is off.");
    if (--life.commitsLeft === 1 && life.beforeLast) life.beforeLast = keepDatabase();
    if (life.commitsLeft > 0) return;
    cutPower(life.beforeLast);
    throw new Error("The power is off.");
  }

  function connect(onEvent?: (event: ParlorEvent) => void): Client {
    const client = createClient({ send: (message) => connection?.receive(message), onEvent });
    const connection = life.parlor?.connect(client.receive);
    return client;
  }

  function record(event: ParlorEvent) {
    events.push(event);
    announce();
  }

  function announce() {
    nextEvent.resolve();
    nextEvent = Promise.withResolvers();
  }

  async function start() {
    life = { commitsLeft: Number.POSITIVE_INFINITY, cut: Promise.withResolvers() };
    life.parlor = await openParlor({
      env,
      cwd: folder,
      clock: options.clock ?? clock,
      onCommit,
      resolveHost: options.resolveHost,
    });
    life.client = connect(record);
    events.length = 0;
    const { activeCone } = await call("host.open", {});
    await call("chat.open", { to: activeCone });
  }

  async function startAfterCut() {
    const restore = await life.cut.promise;
    await life.parlor?.close();
    restore();
    await start();
  }

  const call: Client["call"] = (name, input) => (life.client as Client).call(name, input);

  async function send(text: string, more: Partial<CallInput<"agent.send">> = {}): Promise<number> {
    return (await call("agent.send", { text, ...more })).input;
  }

  const outcome = (input: number) => call("input.wait", { input });

  await start();
  return {
    user,
    folder,
    home,
    env,
    model,
    clock,
    /** Of the host and the active cone's chat, since the last start. */
    events,
    /** The host that is running now. */
    parlor: () => life.parlor as Parlor,
    call,
    connect,
    send,
    outcome,
    ask: async (...message: Parameters<typeof send>) => outcome(await send(...message)),

    /** Takes the first recorded event that matches, now or when it comes. */
    async event(matches: (event: ParlorEvent) => unknown): Promise<ParlorEvent> {
      for (;;) {
        const index = events.findIndex(matches);
        if (index >= 0) return events.splice(index, 1)[0] as ParlorEvent;
        // Fails if the host has died, as a client would.
        await Promise.all([nextEvent.promise, call("cones.list", {})]);
      }
    },

    /** Resolves at the next event, or when the power is cut. */
    nextEvent: () => nextEvent.promise,

    /** The whole active branch. */
    async entries(to?: string): Promise<Entry[]> {
      return JSON.parse((await Array.fromAsync(exportParts(call, to, "json"))).join("")).entries;
    },

    /** Quits cleanly and starts again. `meanwhile` runs while Parlor is closed. */
    async restart(meanwhile?: () => unknown) {
      await life.parlor?.close();
      await meanwhile?.();
      await start();
    },

    /** Dies now, and starts again. */
    crash() {
      cutPower();
      return startAfterCut();
    },

    /**
     * Dies as the nth commit from now reaches the disk, before anything acts on it, and starts again. With `lost` it
     * dies an instant sooner: all that led up to that commit has happened, and the disk lacks it.
     */
    crashAtCommit(nth: number, { lost = false } = {}) {
      life.beforeLast = lost ? keepDatabase() : undefined;
      life.commitsLeft = nth;
      return startAfterCut();
    },

    /** False if it is too late. */
    cancelCrash(): boolean {
      const isPending = Number.isFinite(life.commitsLeft);
      life.commitsLeft = Number.POSITIVE_INFINITY;
      return isPending;
    },

    async dispose() {
      life.commitsLeft = Number.POSITIVE_INFINITY;
      await life.parlor?.close();
      await model.close();
      rmSync(user, { recursive: true, force: true });
    },
  };
}

/** A promise that never settles: a scripted reply that `hold`s on it never finishes. */
export const forever = () => new Promise<never>(() => {});

export const bash = (command: string, more: object = {}) => ({ name: "bash", input: { command, ...more } });
