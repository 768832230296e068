import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Core, Feature } from "../engine/core.ts";
import type { Call } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { SettingsFile } from "../settings/schema.ts";
import type { Authority } from "./authority.ts";
import { openBackground } from "./background.ts";
import { openConfiguration } from "./configuration.ts";
import { openCron } from "./cron.ts";
import { FOLDERS } from "./definitions.ts";
import { followLicksFolder } from "./follow-folder.ts";
import { hostFacts } from "./host-facts.ts";
import { openOutbox } from "./outbox.ts";
import { lickPrompt } from "./prompt.ts";
import { agentsAtWork } from "./suspects.ts";
import { ofKind, type Trigger } from "./trigger.ts";
import { triggerRows } from "./trigger-rows.ts";
import { openWatches } from "./watches.ts";
import { openWebhooks, secretsOf } from "./webhooks.ts";

export interface LickOptions {
  home: Home;
  settings: SettingsFile;
  authority: Authority;
}

export type Licks = ReturnType<typeof openLicks>;

/** Everything that wakes an agent without the user. Call `start` just before the engine resumes. */
export function openLicks(core: Core, { home, settings, authority }: LickOptions) {
  const outbox = openOutbox(core);
  const rows = triggerRows(core.store);
  const channels = {
    cron: outbox.channel("cron", { merges: true }),
    fswatch: outbox.channel("fswatch", { merges: true }),
    webhook: outbox.channel("webhook", { survivesStop: true }),
  };
  const facts = hostFacts(core, outbox);
  const cron = openCron(core, rows, channels.cron);
  const webhooks = openWebhooks(core, home, channels.webhook, outbox.log.announce);
  const pause = (trigger: Trigger) => configuration.pause([trigger], "loop");
  const watches = openWatches(home, { core, rows, channel: channels.fswatch, authority, pause });
  const restoring = new Set<string>();
  let onBackgroundEnding = (_agent: string) => {};
  const background = openBackground(core, home, outbox, (agent) => {
    configuration.refresh();
    onBackgroundEnding(agent);
  });
  const atWork = () => agentsAtWork(core, [...restoring, ...background.agents()]);
  const configuration = openConfiguration({ core, home, outbox, rows, channels, authority, atWork, restoring, apply });
  const stops: (() => void)[] = [];
  let closed = false;
  let onConfigured = (_: boolean) => {};

  function apply(triggers: Trigger[]): void {
    if (closed) return;
    cron.apply(ofKind(triggers, "cron"));
    watches.apply(ofKind(triggers, "fswatch"));
    webhooks.apply(ofKind(triggers, "webhook"));
    onConfigured(triggers.length > 0);
  }

  // licks/ is read just before and just after every effect, so each change is laid to the right door.
  const begun = new WeakSet<Call>();
  const aroundEffects: Feature = {
    beforeEffect(call) {
      begun.add(call);
      configuration.refresh();
    },
    refineResult(result, call) {
      if (begun.has(call)) configuration.refresh();
      return result;
    },
  };
  core.features.add(
    lickPrompt,
    background.feature,
    aroundEffects,
    facts.feature,
    ...outbox.features,
    ...watches.features,
  );
  core.secrets.add(() => ofKind(configuration.triggers(), "webhook").flatMap(secretsOf));
  for (const name of Object.values(FOLDERS)) {
    try {
      mkdirSync(join(home.licks, name), { recursive: true });
    } catch {
      // Whatever is in its way is reported as a problem of the folder.
    }
  }

  return {
    outbox,
    channels,
    background,
    configuration,
    cron,
    webhooks,

    /** The agents whose own calls and commands may be changing files this instant. */
    atWork: () => agentsAtWork(core, background.agents()),

    /** Names an agent just before a background command of its stops counting as at work. */
    onBackgroundEnding(listener: (agent: string) => void): void {
      onBackgroundEnding = listener;
    },

    /**
     * Runs `restore`, a rewind of this agent's, so that no watch reports these paths. What it puts back in licks/
     * counts as the agent's doing: Undo must not pass for the user's yes.
     */
    async unnoticed<Result>(agent: string, paths: string[], begun: boolean, restore: () => Promise<Result>) {
      await using _overlooked = await watches.overlook(paths, begun);
      configuration.refresh();
      restoring.add(agent);
      try {
        return await restore();
      } finally {
        configuration.refresh();
        restoring.delete(agent);
      }
    },

    start(): void {
      settings.onChange(webhooks.ready);
      stops.push(
        followLicksFolder(home.licks, configuration.refresh),
        core.events.onHost((event) => {
          if (event.type === "agent") configuration.followAgent(event.agent.id);
          if (event.type === "agent-deleted") configuration.followAgent(event.id);
        }),
      );
      // In this order: a command that the last host left running answers for what changed before it was ended.
      configuration.refresh();
      try {
        facts.tellOfUpgrade();
        background.reportLeftovers();
      } catch (error) {
        // On a full disk the window must still open. Nothing was forgotten, so the next start tells it.
        core.log("The news of this start could not be stored.", error);
      }
    },

    /** Says, now and after each change, whether there is any schedule, watch or webhook. */
    whileConfigured(listener: (configured: boolean) => void): void {
      onConfigured = listener;
      listener(configuration.triggers().length > 0);
    },

    /** Resolves once all that the files say is in force. */
    async ready(): Promise<void> {
      configuration.refresh();
      await configuration.settled();
      await Promise.all([cron.ready(), watches.ready(), webhooks.ready()]);
    },

    async close(): Promise<void> {
      closed = true;
      for (const stop of stops) stop();
      cron.close();
      await Promise.all([background.close(), watches.close(), webhooks.close(), configuration.settled()]);
    },
  };
}
