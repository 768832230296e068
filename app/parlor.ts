import { chmod, mkdir } from "node:fs/promises";
import type { HostAbilities } from "./abilities.ts";
import { createHandlers } from "./api/api.ts";
import { openConnection } from "./api/connection.ts";
import type { Handlers } from "./api/handlers.ts";
import { asking } from "./asking/asking.ts";
import { notices } from "./asking/notices.ts";
import { sharedCopies } from "./attachments/shared-copies.ts";
import { formerHomes } from "./backup/former-homes.ts";
import { openBudgets } from "./budgets/budgets.ts";
import { type Clock, systemClock } from "./clock.ts";
import { ensureFirstCone, giveConesAModel } from "./cones/cones.ts";
import { openPastConversations } from "./cones/past-conversations.ts";
import { basePrompt } from "./cones/prompt.ts";
import { openSweeper } from "./cones/sweeper.ts";
import { messageOf, ParlorError } from "./contract/errors.ts";
import type { Connection } from "./contract/protocol.ts";
import { inert } from "./contract/visible.ts";
import type { Core, Feature } from "./engine/core.ts";
import { createEngine } from "./engine/engine.ts";
import { createEvents } from "./engine/events.ts";
import { createProblems } from "./engine/problems.ts";
import { toolGroups } from "./engine/tool-groups.ts";
import { append } from "./engine/transcript.ts";
import { type Environment, type Home, locateHome } from "./home.ts";
import { type Licks, openLicks } from "./licks/licks.ts";
import { heldLicks, licksInRewinds } from "./licks/rewinding.ts";
import { type Log, openLog } from "./log.ts";
import { openMcp } from "./mcp/mcp.ts";
import { openMemory } from "./memory/memory.ts";
import { openOneShots } from "./one-shots/one-shots.ts";
import { planReview } from "./policy/plan-tool.ts";
import { openPolicy } from "./policy/policy.ts";
import { openTokens } from "./policy/tokens.ts";
import { openTrust } from "./policy/trust.ts";
import { programs } from "./programs/programs.ts";
import { openProviders } from "./providers/providers.ts";
import { openReferences } from "./references/references.ts";
import { openRefining } from "./refine/refine.ts";
import { openRewinds } from "./rewind/rewinds.ts";
import { openRoles } from "./roles/roles.ts";
import { pacing } from "./scoops/pacing.ts";
import { joinRewinds } from "./scoops/rewind.ts";
import { openScoops } from "./scoops/scoops.ts";
import { openScreen } from "./screen/screen.ts";
import { createSecrets, type Secrets } from "./secrets.ts";
import { openSettings } from "./settings/settings-file.ts";
import { openShell } from "./shell/shell.ts";
import { openSkills } from "./skills/skills.ts";
import { slotsFeature } from "./slots/feature.ts";
import { openPipes } from "./slots/pipes.ts";
import { openSlots, type Slots } from "./slots/slots.ts";
import { trimming } from "./slots/trimming.ts";
import type { Frames } from "./sprinkles/frames.ts";
import { openSprinkles } from "./sprinkles/sprinkles.ts";
import { openBlobs } from "./store/blobs.ts";
import { hasVanished } from "./store/damage.ts";
import { lockHome } from "./store/lock.ts";
import { DAMAGED } from "./store/storage-error.ts";
import { openStore } from "./store/store.ts";
import { openTables } from "./store/tables.ts";
import { installShims } from "./terminals/shims.ts";
import { openTerminals } from "./terminals/terminals.ts";
import { coreTools } from "./tools/index.ts";
import { limitResult } from "./tools/output-limit.ts";
import type { ResolveHost } from "./web/addresses.ts";
import { webFetch } from "./web/web-fetch.ts";

export interface ParlorOptions {
  env: Environment;
  /** Where a new home's first cone works. */
  cwd: string;
  abilities?: HostAbilities;
  clock?: Clock;
  resolveHost?: ResolveHost;
  /** Called as each commit reaches the disk, before anything acts on it. */
  onCommit?(): void;
}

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
  /** Call it before hanging up on commands, so that their work is left for the next start rather than cancelled. */
  prepareToClose(): void;
  /** Ends requests and commands. Open runs resume at the next start. */
  close(): Promise<void>;
}

/** Opens a home, becomes its only host, and resumes whatever was running there. */
export async function openParlor(options: ParlorOptions): Promise<Parlor> {
  const { env, cwd, abilities = {}, clock = systemClock, onCommit } = options;
  // Closes in reverse order: now if opening fails, otherwise at `close`.
  await using opened = new AsyncDisposableStack();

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

  const tokens = await openTokens(home, log, (holder, send) => openConnection(handlers, log, holder, send));
  opened.defer(tokens.close);

  const shell = openShell({ store, env, secretVariables: providers.secretVariables });
  opened.defer(shell.close);
  await shell.endLeftovers();
  await installShims(home, env).catch((error) => log("The commands for shells could not be written.", error));

  const notify = (agent: string, text: string): Promise<void> =>
    store.commit(() => void append(core, agent, { kind: "notice", text })).catch((error) => log(text, error));
  const policy = openPolicy({ ...tables, store, events, clock, home, env, agentSocket: tokens.socket, notify });
  opened.defer(policy.close);
  const slots = openSlots({ ...tables, store, blobs, secrets, log });
  const tools = coreTools({
    slots,
    store,
    blobs,
    home,
    shell,
    policy,
    tokens,
    startInBackground: (...command) => licks.background.start(...command),
  });
  const features: Feature[] = [
    basePrompt(clock, policy),
    policy.feature,
    { tools: () => tools, refineResult: (result, call) => limitResult(result, call, { home, slots }) },
  ];
  const engine = createEngine({
    ...tables,
    store,
    blobs,
    clock,
    log,
    secrets,
    events,
    problems,
    features,
    settings: settings.current,
    models: providers,
  });
  const { core } = engine;
  const rewinds = openRewinds(core, { home, env, policy, unnoticed: (...restore) => licks.unnoticed(...restore) });
  opened.defer(rewinds.close);
  // Closed after the engine, so that a call which quitting cuts short is not taken for a server's failure.
  const mcp = await openMcp(core, {
    home,
    env,
    settings,
    abilities,
    approve: policy.approve,
    mayHave: (agent, prefix) => scoops.mayHave(agent, prefix),
  });
  opened.defer(mcp.close);
  opened.defer(engine.close);
  const memory = openMemory(core);
  opened.defer(memory.close);
  const sweeper = openSweeper(core, home, memory.index);
  opened.defer(sweeper.close);
  features.push(webFetch({ approve: policy.approve, clock, resolveHost: options.resolveHost }), planReview(core));
  // Before memory, which measures the request that these two change.
  const roundsKept = (agent: string) => scoops.context.scoops.get(agent)?.brief.keepRounds;
  features.push(
    trimming(core, { roundsKept, onTrimmed: memory.onCompacted }),
    slotsFeature(core, { slots, home, policy }),
  );
  features.push(...memory.features, toolGroups(core));
  // Late, so that a request which another feature holds up takes no place from the rest.
  features.push(pacing(core, (agent) => !agent.startsWith("scoop:")));
  features.push(asking(core, home), notices(core, abilities), sharedCopies(core, home), formerHomes(core, home.root));
  const budgets = openBudgets(engine, settings, providers.list);
  opened.defer(budgets.close);
  features.push(...budgets.features);
  await ensureFirstCone(core, home, cwd);
  const licks: Licks = openLicks(core, { home, settings, authority: policy });
  opened.defer(licks.close);
  rewinds.join(licksInRewinds(core, licks));
  core.features.push(heldLicks(licks));
  const trust = openTrust(core);
  const roles = openRoles({ home, settings, isTrusted: trust.isTrusted });
  const scoops = openScoops({ core, home, outbox: licks.outbox }, { roles, providers, policy });
  opened.defer(scoops.close);
  joinRewinds(scoops.context, rewinds, scoops.onWait);
  const references = openReferences(scoops.context, policy, memory.index);
  opened.defer(references.close);
  const skills = await openSkills(core, { home, policy, isTrusted: trust.isTrusted });
  const refining = await openRefining(core, { home, memories: memory.memories, skills });
  opened.defer(refining.close);
  rewinds.join(refining.inRewinds);
  const terminals = openTerminals(core, { home, env, secretVariables: providers.secretVariables });
  opened.defer(terminals.close);
  // Closed before the shells and terminals, whose commands then go without cancelling their one-shots.
  const oneShots = openOneShots(engine, scoops, policy, env);
  opened.defer(oneShots.close);
  features.push(
    programs({ core, save: engine.save, slots, desk: oneShots.desk, accounts: budgets.accounts, providers }),
  );
  const sprinkles = openSprinkles(oneShots.desk, licks);
  opened.defer(sprinkles.close);
  const screen = openScreen({ core, licks, approve: policy.approve }, { engine, home, sweeper });

  const adoptModels = () => giveConesAModel(core).catch((error) => log("No default model could be chosen.", error));
  const onProviders = () => {
    problems.set("providers", providers.problems().join(" ") || null);
    events.toHost({ type: "providers", providers: providers.list() });
    void adoptModels();
  };
  providers.onChange(onProviders);
  onProviders();

  const handlers: Handlers = createHandlers({
    core,
    engine,
    budgets,
    memory,
    sweeper,
    pastConversations: openPastConversations(core, home),
    home,
    policy,
    trust,
    scoops,
    references,
    skills,
    pipes: openPipes(core, slots),
    refining,
    mcp,
    screen,
    oneShots,
    sprinkles,
    licks,
    providers,
    terminals,
    rewinds,
    abilities,
  });

  await budgets.resume();
  memory.compactor.resume();
  rewinds.resume();
  licks.start();
  await oneShots.resume();
  await engine.resume();
  screen.zones.removeStale().catch((error) => log("An old side conversation could not be deleted.", error));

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
    prepareToClose: oneShots.letGo,
    close: () => (closed ??= running.disposeAsync()),
  };
}

async function makeHome(home: Home): Promise<void> {
  try {
    await mkdir(home.private, { recursive: true, mode: 0o700 });
    await chmod(home.root, 0o700);
  } catch (error) {
    throw new ParlorError("storage", `Parlor cannot use ${home.root} as its home: ${messageOf(error)}.`);
  }
}
