import { setImmediate as nextTick } from "node:timers/promises";
import { createHandlers } from "./api/api.ts";
import { openConnection } from "./api/connection.ts";
import type { Handlers } from "./api/handlers.ts";
import { activeCone, giveConesAModel } from "./cones/cones.ts";
import type { Connection } from "./contract/protocol.ts";
import { currentContext } from "./engine/briefing.ts";
import type { Core } from "./engine/core.ts";
import { type FeatureOptions, openFeatures } from "./features.ts";
import type { Home } from "./home.ts";
import type { Licks } from "./licks/licks.ts";
import type { Log } from "./log.ts";
import { type HomeOptions, openHome } from "./open-home.ts";
import { openTokens } from "./policy/tokens.ts";
import type { Secrets } from "./secrets.ts";
import type { Slots } from "./slots/slots.ts";
import type { Frames } from "./sprinkles/frames.ts";

export type ParlorOptions = HomeOptions & FeatureOptions;

export interface Parlor {
  home: Home;
  log: Log;
  /** A host adds its access tokens, which are then masked like keys. */
  secrets: Pick<Secrets, "add">;
  core: Core;
  licks: Licks;
  slots: Slots;
  frames: Pick<Frames, "file">;
  /** For a caller whom the transport has already recognised as the user. */
  connect(send: (message: string) => void): Connection;
  /** Loads what the first request would otherwise wait for. Call it once the user has been let in. */
  warmUp(): void;
  /** Call it before hanging up on commands, so that their work is left for the next start rather than cancelled. */
  prepareToClose(): void;
  /** Ends requests and commands. Open runs resume at the next start. */
  close(): Promise<void>;
}

/** Opens a home, becomes its only host, and resumes whatever was running there. */
export async function openParlor(options: ParlorOptions): Promise<Parlor> {
  // Closes in reverse order: now if opening fails, otherwise at `close`.
  await using opened = new AsyncDisposableStack();

  const ground = await openHome(options, opened);
  const { home, log, secrets, events, problems, providers } = ground;
  const tokens = await openTokens(home, log, (holder, send) => openConnection(handlers, log, holder, send));
  opened.defer(tokens.close);

  const { services, slots } = await openFeatures(ground, tokens, options, opened);
  const { core, engine, budgets, memory, rewinds, licks, oneShots, screen, sprinkles } = services;

  const adoptModels = () => giveConesAModel(core).catch((error) => log("No default model could be chosen.", error));
  const onProviders = () => {
    problems.set("providers", providers.problems().join(" ") || null);
    events.toHost({ type: "providers", providers: providers.list() });
    void adoptModels();
  };
  providers.onChange(onProviders);
  onProviders();

  const handlers: Handlers = createHandlers(services);

  await budgets.resume();
  memory.compactor.resume();
  rewinds.resume();
  licks.start();
  await oneShots.resume();
  await engine.resume();
  screen.zones.removeStale().catch((error) => log("An old side conversation could not be deleted.", error));

  async function loadForFirstRequest(): Promise<void> {
    const cone = activeCone(core);
    if (!cone.model) return;
    await (await providers.resolve(cone.model)).openPrompt({ system: "", tools: [], cacheKey: "" });
    await nextTick();
    await currentContext(core, cone);
  }

  const running = opened.move();
  let closed: Promise<void> | undefined;
  return {
    home,
    log,
    secrets,
    core,
    licks,
    slots,
    frames: sprinkles.frames,
    connect: (send) => openConnection(handlers, log, "user", send),
    // Whatever fails here fails again in that request, which says why.
    warmUp: () => void loadForFirstRequest().catch(() => {}),
    prepareToClose: oneShots.letGo,
    close: () => (closed ??= running.disposeAsync()),
  };
}
