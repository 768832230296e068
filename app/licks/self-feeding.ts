import type { Feature } from "../engine/core.ts";
import { writeOf } from "./suspects.ts";

/** The system stamps files with a clock that lags by up to a tick. */
const STAMP_LAG_MS = 10;
/** More than one turn's commands, which is as far back as a change is traced. */
const COMMANDS_KEPT = 200;

interface Command {
  agent: string;
  turn: number;
  from: number;
  to: number;
}

/** Remembers when commands ran in work that a watch started, to tell the changes that are only that work's echo. */
export function traceCommands() {
  const commands = new Map<string, Command>();
  const turns = new Map<string, number>();

  const feature: Feature = {
    // A lick that steers keeps a run open past its answer, so answers are counted rather than runs.
    async aroundRequest(request, proceed) {
      const { agent } = request.run;
      const reply = await proceed(request);
      const answers = request.purpose === "round" && reply.blocks.every(({ type }) => type !== "call");
      if (answers && turns.has(agent)) turns.set(agent, (turns.get(agent) ?? 0) + 1);
      return reply;
    },
    beforeEffect({ id, run: { agent, origin } }, intent) {
      if (!origin.startsWith("fswatch:") || writeOf(intent)) return;
      const turn = turns.get(agent) ?? 0;
      turns.set(agent, turn);
      commands.set(id, { agent, turn, from: Date.now() - STAMP_LAG_MS, to: Number.POSITIVE_INFINITY });
      if (commands.size > COMMANDS_KEPT) commands.delete(commands.keys().next().value ?? "");
    },
    refineResult(result, { id }) {
      const command = commands.get(id);
      const close = () => command && Object.assign(command, { to: Date.now() + 1 });
      if (result.outlasts) void result.outlasts.then(close);
      else close();
      return result;
    },
  };

  return {
    feature,
    /** The agent's newest turn that these changes came from; nothing, if any came while it ran no such command. */
    turnOf(agent: string, times: number[]): number | undefined {
      const own = [...commands.values()].filter((command) => command.agent === agent);
      let newest = 0;
      for (const at of times) {
        const command = own.findLast(({ from, to }) => from <= at && at <= to);
        if (!command) return undefined;
        newest = Math.max(newest, command.turn);
      }
      return newest;
    },
  };
}
