import { activeCone, findAgent } from "../cones/cones.ts";
import type { CheckedInput } from "../contract/calls.ts";
import { outline } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import type { LickList, ListedTrigger, TriggerKind } from "../contract/licks.ts";
import { openHandle } from "../engine/handles.ts";
import { keyOf } from "../licks/definitions.ts";
import { eventOf, ofKind, type Trigger } from "../licks/trigger.ts";
import { slices } from "../slices.ts";
import type { Caller, HandlersOf, Services } from "./handlers.ts";
import { invocationOf } from "./invocation.ts";

type Saving = CheckedInput<"licks.saveSchedule" | "licks.saveWatch" | "licks.saveWebhook">;

export function lickHandlers({ core, engine, licks }: Services): HandlersOf<"licks"> {
  const { transaction, commit } = core.store;
  const { configuration, outbox } = licks;
  const listed = ({ name, agent, target, message, paused }: Trigger): ListedTrigger => ({
    name,
    agent,
    target,
    message,
    paused,
  });

  function list(): LickList {
    const triggers = configuration.triggers();
    const troubles = ["webhooks", ...triggers.map(({ id }) => `watch ${id}`)].flatMap(
      (of) => core.problems.get(of) ?? [],
    );
    return {
      cron: ofKind(triggers, "cron").map((job) => {
        const next = licks.cron.nextFire(job.id);
        return { ...listed(job), schedule: job.schedule, next: next ? new Date(next).toISOString() : null };
      }),
      watches: ofKind(triggers, "fswatch").map((watch) => {
        const { root, path, glob, debounce, removals = true } = watch;
        return { ...listed(watch), path: root, typedPath: path, glob, debounce, removals };
      }),
      webhooks: ofKind(triggers, "webhook").map((hook) => {
        return { ...listed(hook), url: licks.webhooks.urlOf(hook), signed: hook.secret !== undefined };
      }),
      commands: licks.background.list(),
      problems: [...configuration.problems(), ...troubles],
    };
  }

  async function save(kind: TriggerKind, { name, isNew, ...change }: Saving, { who }: Caller): Promise<void> {
    await configuration.save({ kind, name }, change, isNew, who === "user");
    await licks.ready();
  }

  return {
    "licks.list": () => licks.ready().then(list),
    "licks.saveSchedule": (saving, caller) => save("cron", saving, caller),
    "licks.saveWatch": (saving, caller) => save("fswatch", saving, caller),
    "licks.saveWebhook": (saving, caller) => save("webhook", saving, caller),
    "licks.remove": ({ name }) => configuration.remove(configuration.find(name)),
    "licks.pause": ({ name }) => configuration.pause([configuration.find(name)], "user"),

    async "licks.resume"({ name }) {
      const stopped = configuration.triggers().filter(({ paused }) => paused === "stop");
      const triggers = name === undefined ? stopped : [configuration.find(name)];
      configuration.pause(triggers, null);
      await licks.ready();
      return { resumed: triggers.map(keyOf) };
    },

    "licks.fire"({ name }) {
      const trigger = configuration.find(name);
      if (trigger.paused === "unapproved") {
        throw new ParlorError("refused", `${trigger.name} is waiting for your yes. Resume it first.`);
      }
      const event = { ...eventOf(trigger), body: "The user fired it by hand." };
      return commit(() => outbox.release(licks.channels[trigger.kind].raise(event)));
    },

    "licks.endHold": ({ to }) => transaction(() => outbox.endHold(findAgent(core, to).id)),
    "licks.endCommand": ({ id }) => licks.background.end(id),

    async "licks.stopAll"({ to }, caller) {
      const agents = (to === undefined ? core.agents.cones() : [findAgent(core, to)]).map(({ id }) => id);
      const isTheirs = (id: string) => agents.includes(id) || agents.includes(core.agents.get(id)?.cone ?? "");
      function pauseLicks(): string[] {
        configuration.refresh();
        const live = configuration.triggers().filter(({ paused, agent }) => !paused && isTheirs(agent));
        configuration.pause(live, "stop");
        return live.map(keyOf);
      }

      const paused = pauseLicks();
      transaction(() => {
        for (const agent of agents) for (const work of core.features.all("background")) work.stop(agent);
      });
      const withdrawn = (await staggered(agents, engine.stop)).flat().map(({ body }) => outline(body));
      const by = invocationOf(core, caller);
      await staggered(agents, (agent) => openHandle(core, by, agent).abort({ background: true }));
      // A command may have set up another in its last moment.
      return { withdrawn, paused: [...paused, ...pauseLicks()] };
    },

    "licks.log": ({ limit }) => outbox.log.read(limit),
    "licks.replay": ({ id }) => transaction(() => outbox.release(outbox.replay(id, activeCone(core).id))),
  };
}

/** Starts them a slice at a time: each has a commit of its own, and hundreds would freeze the host. */
async function staggered<Result>(agents: string[], start: (agent: string) => Promise<Result>): Promise<Result[]> {
  const pause = slices();
  const started: Promise<Result>[] = [];
  for (const agent of agents) {
    await pause();
    const one = start(agent);
    // A failure is reported below, once all the others have been started too.
    one.catch(() => {});
    started.push(one);
  }
  return Promise.all(started);
}
