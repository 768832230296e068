import { chmod, mkdir } from "node:fs/promises";
import type { HostAbilities } from "./abilities.ts";
import { messageOf, ParlorError } from "./contract/errors.ts";
import { inert } from "./contract/visible.ts";
import { createEvents } from "./engine/events.ts";
import { createProblems } from "./engine/problems.ts";
import { type Environment, type Home, locateHome } from "./home.ts";
import { openLog } from "./log.ts";
import { openProviders } from "./providers/providers.ts";
import { createSecrets } from "./secrets.ts";
import { openSettings } from "./settings/settings-file.ts";
import { openBlobs } from "./store/blobs.ts";
import { hasVanished } from "./store/damage.ts";
import { lockHome } from "./store/lock.ts";
import { DAMAGED } from "./store/storage-error.ts";
import { openStore } from "./store/store.ts";
import { openTables } from "./store/tables.ts";

export interface HomeOptions {
  env: Environment;
  abilities?: HostAbilities;
  /** Called as each commit reaches the disk, before anything acts on it. */
  onCommit?(): void;
}

export type OpenHome = Awaited<ReturnType<typeof openHome>>;

/** Locks a home and opens all that the engine stands on. `opened` closes each again. */
export async function openHome({ env, abilities = {}, onCommit }: HomeOptions, opened: AsyncDisposableStack) {
  const home = locateHome(env);
  await makeHome(home);
  opened.defer(lockHome(home).release);

  const secrets = createSecrets();
  const { log, flushed } = openLog(home.log, (text) => inert(secrets.mask(text)));
  opened.defer(flushed);

  if (hasVanished(home)) throw new ParlorError("storage", DAMAGED);
  const store = openStore({ file: home.database, onCommit, onEffectError: (error) => log("An effect failed.", error) });
  opened.defer(store.close);
  const tables = openTables(store);
  const blobs = openBlobs(home.blobs);
  const events = createEvents(store);
  const problems = createProblems(events);

  const settings = await openSettings({
    path: home.settings,
    onProblem: (problem) => problems.set("settings", problem),
    lastGood: {
      get: () => tables.facts.get("lastGoodSettings"),
      set: (text) => tables.facts.set("lastGoodSettings", text),
    },
  });
  opened.defer(settings.close);

  const providers = await openProviders({ home, env, settings, cipher: abilities.keyCipher });
  opened.defer(providers.close);
  secrets.add(providers.secrets);

  return { home, secrets, log, store, tables, blobs, events, problems, settings, providers };
}

async function makeHome(home: Home): Promise<void> {
  try {
    await mkdir(home.private, { recursive: true, mode: 0o700 });
    await chmod(home.root, 0o700);
  } catch (error) {
    throw new ParlorError("storage", `Parlor cannot use ${home.root} as its home: ${messageOf(error)}.`);
  }
}
