import * as z from "zod";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { BackgroundCommand } from "../contract/licks.ts";
import type { Core, Feature } from "../engine/core.ts";
import { defineTool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Root } from "../store/inputs.ts";
import type { Finished, StartInBackground } from "../tools/bash.ts";
import { openOutputFile } from "../tools/output-file.ts";
import type { LickEvent } from "./event.ts";
import type { Outbox } from "./outbox.ts";

/** For each agent. More than any project has servers, and too few to swamp a machine. */
const MAX_RUNNING = 16;
/** The end of the output, where a program says how it went. The rest is in the file. */
const TAIL_CHARS = 4_000;
const COMMAND_CHARS_SHOWN = 300;

interface Job extends Root, Omit<BackgroundCommand, "id"> {
  id: number;
  call: string;
}

type EndedBy = "agent" | "user" | "closing";

const nameOf = ({ id }: Pick<Job, "id">) => `job-${id}`;

/**
 * Commands that outlive their call. Each is a row from just before it starts until the commit that raises its lick,
 * so its agent hears of its end exactly once, also when that end was the host's.
 */
export function openBackground(core: Core, home: Home, outbox: Outbox, beforeForgetting: (agent: string) => void) {
  const { sql } = core.store;
  const channel = outbox.channel("bash", { survivesStop: true });
  const running = new Map<string, { job: Job; ending: AbortController; done: Promise<void> }>();
  const recorded = () => sql<Job>("SELECT * FROM background_commands").all();
  const ofAgent = (agent: string) => [...running.values()].filter(({ job }) => job.agent === agent);

  function report(job: Job, how: string, more: Partial<LickEvent>): void {
    const { agent, call, root, origin, command } = job;
    channel.raise({
      agent,
      source: nameOf(job),
      title: "Background command",
      cause: call,
      chain: { root, origin },
      ...more,
      line: `The background command ${nameOf(job)} ${how}.`,
      body: [`$ ${command.slice(0, COMMAND_CHARS_SHOWN)}`, more.body].filter(Boolean).join("\n"),
    });
  }

  function forget({ id }: Job): void {
    sql("DELETE FROM background_commands WHERE id = ?").run(id);
    outbox.log.announce();
  }

  function conclude(job: Job, { ending, notes, forget: forgetProcesses }: Finished, by: EndedBy, output: string[]) {
    forgetProcesses();
    // A rewind has taken it back.
    if (!recorded().some(({ id }) => id === job.id)) return outbox.log.announce();
    forget(job);
    const body = [...output, ...(ending === "stopped" ? [] : notes)].filter(Boolean).join("\n");
    if (ending !== "stopped")
      report(job, ending === 0 ? "finished" : "failed", { body, severity: ending === 0 ? undefined : "error" });
    else if (by === "user") report(job, "was stopped before it finished", { body, quiet: true });
  }

  const start: StartInBackground = async (call, command, execute) => {
    const { agent, root, origin } = call.run;
    if (ofAgent(agent).length >= MAX_RUNNING) {
      throw new ParlorError("refused", `${MAX_RUNNING} background commands are running. End one with bash_jobs first.`);
    }
    const file = openOutputFile(home, call);
    const ending = new AbortController();
    const begun = Promise.withResolvers<Job>();
    let tail = "";
    const output = call.masking((text) => {
      file.append(text);
      tail = (tail + text).slice(-TAIL_CHARS);
    });

    const finished = execute({
      signal: ending.signal,
      onText: output.write,
      async begin(record) {
        let job: Job | undefined;
        await call.begin({ background: true }, () => {
          record();
          job = sql<Job>(`INSERT INTO background_commands (agent, call, root, origin, command, output, startedAt)
                          VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *`).get(
            agent,
            call.id,
            root,
            origin,
            command,
            file.path,
            core.clock.now(),
          );
          outbox.log.announce();
        });
        file.append("");
        begun.resolve(job as Job);
      },
    });
    finished.catch(begun.reject);
    const job = await begun.promise;

    async function see(): Promise<void> {
      const end = await finished.catch(
        (error): Finished => ({ ending: "lost", notes: [messageOf(error)], forget() {} }),
      );
      output.end();
      const whole = await file.close();
      const by: EndedBy = ending.signal.reason;
      if (by === "closing" && end.ending === "stopped") return;
      beforeForgetting(job.agent);
      await core.store.commit(() => conclude(job, end, by, [tail.trimEnd(), whole]));
    }
    const done = see()
      .catch((error) => core.log(`The end of ${nameOf(job)} was not stored, and is told at the next start.`, error))
      .finally(() => {
        running.delete(nameOf(job));
        core.wake(agent);
      });
    running.set(nameOf(job), { job, ending, done });
    return {
      text: `Started ${nameOf(job)} in the background. A lick will tell you when it ends, so do not poll. Its output so far: ${file.path} `,
      outlasts: done,
    };
  };

  /** Resolves when its processes are gone. With `agent`, only one of its own. */
  async function end(name: string, agent?: string): Promise<void> {
    const found = running.get(name.trim().toLowerCase());
    if (!found || (agent && found.job.agent !== agent)) throw new ParlorError("not-found", `${name} is not running.`);
    found.ending.abort((agent ? "agent" : "user") satisfies EndedBy);
    await found.done;
  }

  const tools = [
    defineTool({
      name: "bash_jobs",
      description: "List your running background commands, or end one.",
      input: z.object({ end: z.string().optional().describe("A job's id") }),
      effect: "change",
      async run({ end: name }, { agent }) {
        if (name) return end(name, agent.id).then(() => ({ text: `Ended ${name}.` }));
        const lines = ofAgent(agent.id).map(
          ({ job }) => `${nameOf(job)}\t${job.command.slice(0, COMMAND_CHARS_SHOWN)}\t${job.output}`,
        );
        return { text: lines.join("\n") || "None are running." };
      },
    }),
  ];

  const feature: Feature = {
    tools: () => tools,
    background: {
      isRunning: (agent) => ofAgent(agent).length > 0,
      stop: (agent) =>
        core.store.afterCommit(() => {
          for (const { ending } of ofAgent(agent)) ending.abort("user" satisfies EndedBy);
        }),
    },
  };

  return {
    feature,
    start,
    end,
    /** Those that a dead host left count too, until they are reported. */
    agents: () => recorded().map(({ agent }) => agent),
    list: (): BackgroundCommand[] =>
      recorded().map(({ id, agent, command, output, startedAt }) => ({
        id: nameOf({ id }),
        agent,
        command,
        output,
        startedAt,
      })),

    /** At start-up. Their processes have been ended already. */
    reportLeftovers(): void {
      for (const job of recorded()) {
        core.store.transaction(() => {
          forget(job);
          const body = `Its output until then: ${job.output} `;
          const agent = core.agents.get(job.agent);
          // A cone has its user to set it going again. A scoop's asker is waiting to hear from it.
          const quiet = !agent?.cone || agent.archived === 1;
          report(job, "was ended by a restart of Parlor", { body, severity: "warn", quiet });
        });
      }
    },

    async close(): Promise<void> {
      for (const { ending } of running.values()) ending.abort("closing" satisfies EndedBy);
      await Promise.all([...running.values()].map(({ done }) => done));
    },
  };
}
