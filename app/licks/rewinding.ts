import type { Core, Feature } from "../engine/core.ts";
import { append } from "../engine/transcript.ts";
import type { Participant, Turns } from "../rewind/participant.ts";
import type { InputRow } from "../store/inputs.ts";
import { counted } from "../tools/text-size.ts";
import { lickId, lickRows } from "./lick-rows.ts";
import type { Licks } from "./licks.ts";

/** The channels whose events come from outside, and would not come again by themselves. */
const OUTSIDE = ["cron", "fswatch", "webhook"];

interface Taken {
  jobs: { name: string; agent: string }[];
  /** Licks that told of dropped commands' ends. */
  withdrawn: string[];
  /** Licks that tell again of older commands' ends. */
  raised: string[];
}

const licksAmong = (inputs: InputRow[]) =>
  inputs.flatMap(({ body, cause }) => (body.kind === "lick" ? { ...body.lick, cause } : []));

const say = (count: number, sentence: string) => (count > 0 ? [sentence] : []);

const expectsLicks = ({ triggers }: Licks["configuration"], agent: string) =>
  triggers().some((trigger) => trigger.agent === agent && !trigger.paused);

/** Tells windows of a hold that keeps a schedule, watch or webhook from its work, so that they can offer to end it. */
export function heldLicks({ configuration }: Licks): Feature {
  return { describe: ({ id, held }) => (held && expectsLicks(configuration, id) ? { licksHeld: true } : undefined) };
}

/**
 * A rewind ends the background commands that the dropped turns started, and no lick tells of them. The end of an older
 * one is told again. Other licks are kept waiting by the agent's `held` flag, and the log keeps those that were read.
 */
export function licksInRewinds(core: Core, { background, outbox, configuration }: Licks): Participant<Taken> {
  const { sql } = core.store;
  const rows = lickRows(core.store);

  function survey({ agent, runs, calls }: Turns) {
    const all = sql<{ id: number; agent: string; call: string }>("SELECT * FROM background_commands").all();
    const queued = rows.waitingFor(agent.id);
    const theirs = queued.filter(({ content }) => calls.has(content.cause ?? ""));
    const stale = theirs.flatMap(({ id, channel }) => (channel === "bash" ? lickId(id) : []));
    const waiting = queued.length - theirs.length;
    const read = licksAmong(runs.flatMap(core.inputs.placedIn));
    const outside = read.filter(({ channel }) => OUTSIDE.includes(channel)).length;
    const olderEnds = read.filter(({ channel, cause }) => channel === "bash" && !calls.has(cause ?? ""));
    const sentences = [
      ...(expectsLicks(configuration, agent.id)
        ? ["Licks will wait for your next message."]
        : say(waiting, `${counted(waiting, "lick")} will wait for your next message.`)),
      ...say(outside, `${counted(outside, "lick")} can be replayed from the log.`),
    ];
    return { jobs: all.filter(({ call }) => calls.has(call)), stale, olderEnds, sentences };
  }

  return {
    name: "licks",

    plan(turns) {
      const { jobs, sentences } = survey(turns);
      return [...say(jobs.length, `Stops ${counted(jobs.length, "background command")}, for good.`), ...sentences];
    },

    apply(turns) {
      const { jobs, stale, olderEnds, sentences } = survey(turns);
      // Without its row, a command's end is told to nobody, also after a crash.
      for (const { id } of jobs) sql("DELETE FROM background_commands WHERE id = ?").run(id);
      for (const id of stale) outbox.withdraw(id, "Its command was rewound.");
      return {
        said: [...say(jobs.length, `Stopped ${counted(jobs.length, "background command")}.`), ...sentences],
        taken: {
          jobs: jobs.map(({ id, agent }) => ({ name: `job-${id}`, agent })),
          withdrawn: stale,
          raised: olderEnds.flatMap(({ id }) => outbox.repeat(id) ?? []),
        },
      };
    },

    quiet: ({ jobs }) => Promise.allSettled(jobs.map(({ name, agent }) => background.end(name, agent))),

    undo({ jobs, withdrawn, raised }, agent) {
      for (const id of raised) outbox.withdraw(id, "The rewind was undone.");
      for (const id of withdrawn) outbox.reinstate(id);
      const own = jobs.flatMap((job) => (job.agent === agent.id ? job.name : []));
      if (own.length > 0) append(core, agent.id, { kind: "note", text: `The user has stopped ${own.join(", ")}.` });
      return say(jobs.length, "Stopped background commands are not started again.");
    },
  };
}
