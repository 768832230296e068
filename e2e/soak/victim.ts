import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectToHost } from "../../app/cli/connect.ts";
import { systemClock } from "../../app/clock.ts";
import type { Client } from "../../app/contract/client.ts";
import { type Home, locateHome } from "../../app/home.ts";
import { type Responder, type ScriptedModel, startScriptedModel } from "../scripted-model/index.ts";
import { isolatedEnv } from "../support/command.ts";
import { openRig } from "../support/in-process.ts";
import { type RunningHost, startServe } from "../support/shells.ts";

/** A Parlor that dies and comes back. A call that a death cuts off fails as `disconnected`. */
export interface Victim {
  folder: string;
  home: Home;
  model: ScriptedModel;
  call: Client["call"];
  /** Resolves when a host is up. */
  alive(): Promise<unknown>;
  /** Resolves at the next event or death. Ask for it before looking, so that none is missed. */
  changed(): Promise<unknown>;
  /** Calls off the deaths still to come, and says how many there were. */
  spare(): Promise<number>;
  /** Quits cleanly, and leaves the files. */
  quit(): Promise<unknown>;
  dispose(): Promise<void>;
}

function signal() {
  let next = Promise.withResolvers<void>();
  return {
    wait: () => next.promise,
    fire() {
      next.resolve();
      next = Promise.withResolvers();
    },
  };
}

/** In this process. The power is cut just after the nth commit reaches the disk, or if it is `lost`, just before. */
export async function cutAtCommit(nth: number, lost: boolean, respond: Responder): Promise<Victim> {
  const rig = await openRig({ respond, clock: systemClock });
  let deaths = 0;
  const back = rig.crashAtCommit(nth, { lost }).then(() => deaths++);
  return {
    ...rig,
    alive: () => back,
    changed: rig.nextEvent,
    async spare() {
      if (!rig.cancelCrash()) await back;
      return deaths;
    },
    quit: () => rig.parlor().close(),
  };
}

/** A throw-away user of the built product, whose host can be started any number of times. */
export async function startBuiltParlor(respond: Responder, settings: object = {}) {
  const user = realpathSync(mkdtempSync(join(tmpdir(), "parlor-")));
  const folder = join(user, "project");
  const model = await startScriptedModel({ respond });
  const env = { ...isolatedEnv(user), ...model.env };
  const home = locateHome(env);
  let host: RunningHost | undefined;
  mkdirSync(folder);
  mkdirSync(home.root);
  writeFileSync(home.settings, JSON.stringify({ webhookPort: 0, model: "anthropic/claude-opus-5-6", ...settings }));
  return {
    folder,
    home,
    model,
    env,
    start: async () => (host = await startServe(folder, env)),
    async [Symbol.asyncDispose]() {
      await host?.end("SIGTERM");
      await model.close();
      rmSync(user, { recursive: true, force: true });
    },
  };
}

/** The built product. Each life gets `kill -9` when its time is up. */
export async function killAfter(livesMs: number[], respond: Responder): Promise<Victim> {
  const parlor = await startBuiltParlor(respond);
  const change = signal();
  const left = [...livesMs];
  let deaths = 0;
  let timer: NodeJS.Timeout | undefined;

  async function start() {
    const host = await parlor.start();
    const connection = await connectToHost(parlor.env);
    connection.onEvent(change.fire);
    await connection.call("host.open", {});
    await connection.call("chat.open", { to: "cone" });
    const lifeMs = left.shift();
    const die = () => {
      deaths++;
      life = host.end("SIGKILL").then(start);
      change.fire();
    };
    if (lifeMs !== undefined) timer = setTimeout(die, lifeMs);
    return { host, connection };
  }

  let life = start();
  await life;
  async function spare() {
    left.length = 0;
    clearTimeout(timer);
    await life;
    return deaths;
  }
  return {
    ...parlor,
    call: async (name, input) => (await life).connection.call(name, input),
    alive: () => life,
    changed: change.wait,
    spare,
    quit: async () => (await life).host.end("SIGTERM"),
    dispose: () => spare().then(parlor[Symbol.asyncDispose]),
  };
}
