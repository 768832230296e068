import * as z from "zod";
import { defineTool, type Tool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Outcome, Shell } from "../shell/shell.ts";
import { collectOutput } from "./output-limit.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
/** A day. A model that asks for more has usually counted in milliseconds. */
const MAX_TIMEOUT_SECONDS = 86_400;
const MAX_STRAGGLERS_NAMED = 5;

export function bashTool(shell: Shell, home: Home): Tool {
  return defineTool({
    name: "bash",
    description:
      "Run a command in a new bash shell in the working folder; cd and variables do not carry over. " +
      "There is no stdin or terminal. Returns stdout and stderr together; long output shows its end and names a " +
      "file with the whole. Processes started with & are ended when the command exits.",
    input: z.object({
      command: z.string().min(1),
      timeout: z
        .number()
        .positive()
        .max(MAX_TIMEOUT_SECONDS, `timeout is in seconds, at most ${MAX_TIMEOUT_SECONDS}`)
        .optional()
        .describe(`Seconds; default ${DEFAULT_TIMEOUT_SECONDS}`),
    }),
    effect: "change",

    async run({ command, timeout = DEFAULT_TIMEOUT_SECONDS }, call) {
      const { agent } = call;
      const output = collectOutput(call, home);
      const startedAt = performance.now();
      const outcome = await shell.run({
        command,
        folder: agent.folder,
        variables: { PARLOR_AGENT: agent.id, PARLOR_MODEL: agent.model ?? "", PARLOR_THINKING: agent.thinking },
        timeoutMs: timeout * 1000,
        signal: call.signal,
        begin: (record) => call.begin(null, record),
        onText(text) {
          output.add(text);
          call.print(text);
        },
      });
      const { ending } = outcome;
      const durationMs = Math.round(performance.now() - startedAt);
      return {
        text: (await output.finish(notesOn(outcome, timeout))) || "[No output.]",
        status: ending === 0 ? "ok" : ending === "stopped" ? "stopped" : "error",
        detail: { type: "command", exitCode: typeof ending === "number" ? ending : null, durationMs },
        commit: outcome.forget,
      };
    },
  });
}

function notesOn({ ending, stragglers }: Outcome, timeoutSeconds: number): string[] {
  if (ending === "stopped") return ["Stopped before it finished."];
  if (ending === "lost") return ["The shell's parent process was killed, so the command was ended."];
  if (ending === "timeout") {
    return [`Timed out after ${timeoutSeconds} s and was ended. If it needs longer, pass a larger timeout.`];
  }
  const notes = ending === 0 ? [] : [`Exit code ${ending}.`];
  if (stragglers.length > 0) {
    const names = [...new Set(stragglers)].slice(0, MAX_STRAGGLERS_NAMED).join(", ");
    notes.push(
      `Background processes were ended with the call: ${names}. Start a server and use it in one command, or wait for them.`,
    );
  }
  return notes;
}
