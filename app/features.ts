import type { HostAbilities } from "./abilities.ts";
import type { Services } from "./api/handlers.ts";
import { asking } from "./asking/asking.ts";
import { notices } from "./asking/notices.ts";
import { sharedCopies } from "./attachments/shared-copies.ts";
import { formerHomes } from "./backup/former-homes.ts";
import { openBudgets } from "./budgets/budgets.ts";
import { type Clock, systemClock } from "./clock.ts";
import { ensureFirstCone } from "./cones/cones.ts";
import { openPastConversations } from "./cones/past-conversations.ts";
import { basePrompt } from "./cones/prompt.ts";
import { openSweeper } from "./cones/sweeper.ts";
import { createEngine } from "./engine/engine.ts";
import { toolGroups } from "./engine/tool-groups.ts";
import { append } from "./engine/transcript.ts";
import type { Environment } from "./home.ts";
import { type Licks, openLicks } from "./licks/licks.ts";
import { heldLicks, licksInRewinds } from "./licks/rewinding.ts";
import { openMcp } from "./mcp/mcp.ts";
import { openMemory } from "./memory/memory.ts";
import { notesInRewinds } from "./memory/rewinding.ts";
import { openOneShots } from "./one-shots/one-shots.ts";
import type { OpenHome } from "./open-home.ts";
import { planReview } from "./policy/plan-tool.ts";
import { openPolicy } from "./policy/policy.ts";
import type { Tokens } from "./policy/tokens.ts";
import { openTrust } from "./policy/trust.ts";
import { programs } from "./programs/programs.ts";
import { openReferences } from "./references/references.ts";
import { openRefining } from "./refine/refine.ts";
import { openRewinds } from "./rewind/rewinds.ts";
import { openRoles } from "./roles/roles.ts";
import { pacing } from "./scoops/pacing.ts";
import { joinRewinds } from "./scoops/rewind.ts";
import { openScoops } from "./scoops/scoops.ts";
import { openScreen } from "./screen/screen.ts";
import { openShell } from "./shell/shell.ts";
import { openSkills } from "./skills/skills.ts";
import { slotsFeature } from "./slots/feature.ts";
import { openPipes } from "./slots/pipes.ts";
import { openSlots } from "./slots/slots.ts";
import { trimming } from "./slots/trimming.ts";
import { openSprinkles } from "./sprinkles/sprinkles.ts";
import { installShims } from "./terminals/shims.ts";
import { openTerminals } from "./terminals/terminals.ts";
import { coreTools } from "./tools/index.ts";
import { limitResult } from "./tools/output-limit.ts";
import type { ResolveHost } from "./web/addresses.ts";
import { webFetch } from "./web/web-fetch.ts";

export interface FeatureOptions {
  env: Environment;
  /** Where a new home's first cone works. */
  cwd: string;
  abilities?: HostAbilities;
  clock?: Clock;
  resolveHost?: ResolveHost;
}

/**
 * Builds the engine and hands it every feature, with nothing resumed yet. The order counts twice: features take part
 * in each step in the order in which they join, and `opened` closes them in the reverse of that in which it gets them.
 */
export async function openFeatures(
  { home, secrets, log, store, tables, blobs, events, problems, settings, providers }: OpenHome,
  tokens: Tokens,
  { env, cwd, abilities = {}, clock = systemClock, resolveHost }: FeatureOptions,
  opened: AsyncDisposableStack,
) {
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
  const engine = createEngine({
    ...tables,
    store,
    blobs,
    clock,
    log,
    secrets,
    events,
    problems,
    settings: settings.current,
    models: providers,
  });
  const { core } = engine;
  const { features } = core;
  features.add(basePrompt(clock, policy), policy.feature, {
    tools: () => tools,
    refineResult: (result, call) => limitResult(result, call, { home, slots }),
  });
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
  features.add(webFetch({ approve: policy.approve, clock, resolveHost }), planReview(core));
  // Before memory, which measures the request that these two change.
  const roundsKept = (agent: string) => scoops.context.scoops.get(agent)?.brief.keepRounds;
  features.add(
    trimming(core, { roundsKept, onTrimmed: memory.onCompacted }),
    slotsFeature(core, { slots, home, policy }),
  );
  features.add(...memory.features, toolGroups(core));
  // Late, so that a request which another feature holds up takes no place from the rest.
  features.add(pacing(core, (agent) => !agent.startsWith("scoop:")));
  features.add(asking(core, home), notices(core, abilities), sharedCopies(core, home), formerHomes(core, home.root));
  const budgets = openBudgets(engine, settings, providers.list);
  opened.defer(budgets.close);
  features.add(...budgets.features);
  await ensureFirstCone(core, home, cwd);
  const licks: Licks = openLicks(core, { home, settings, authority: policy });
  opened.defer(licks.close);
  rewinds.join(licksInRewinds(core, licks));
  features.add(heldLicks(licks));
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
  rewinds.join(notesInRewinds(core));
  const terminals = openTerminals(core, { home, env, secretVariables: providers.secretVariables });
  opened.defer(terminals.close);
  // Closed before the shells and terminals, whose commands then go without cancelling their one-shots.
  const oneShots = openOneShots(engine, scoops, policy, env);
  opened.defer(oneShots.close);
  features.add(
    programs({ core, save: engine.save, slots, desk: oneShots.desk, accounts: budgets.accounts, providers }),
  );
  const sprinkles = openSprinkles(oneShots.desk, licks);
  opened.defer(sprinkles.close);
  const screen = openScreen({ core, licks, approve: policy.approve }, { engine, home, sweeper });

  const services: Services = {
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
  };
  return { services, slots };
}
