import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import { checkCommands } from "../policy/allowed-commands.ts";
import type { Pass } from "../policy/passes.ts";
import type { Policy } from "../policy/policy.ts";
import type { Tokens } from "../policy/tokens.ts";
import type { Command, Outcome, Shell } from "../shell/shell.ts";
import type { Slots } from "../slots/slots.ts";
import { fenceHints } from "./fence-hints.ts";
import { inspect, locate } from "./file-access.ts";
import { collectOutput } from "./output-limit.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
/** A day. A model that asks for more has usually counted in milliseconds. */
const MAX_TIMEOUT_SECONDS = 86_400;
/** The longest that a timer can wait: 24 days. */
const BACKGROUND_TIMEOUT_SECONDS = 2_147_483;
const MAX_STRAGGLERS_NAMED = 5;
/** The end of the output, where a program says why it failed. */
const HINT_CHARS = 4096;

const input = z.object({
  command: z.string().min(1),
  timeout: z
    .number()
    .positive()
    .max(MAX_TIMEOUT_SECONDS, `timeout is in seconds, at most ${MAX_TIMEOUT_SECONDS}`)
    .optional()
    .describe(`Seconds; default ${DEFAULT_TIMEOUT_SECONDS}`),
  background: z.boolean().optional().describe("For servers and long jobs: return at once, with no default timeout"),
  network: z.boolean().optional().describe("Ask the user to let it use the network"),
  writable: z.string().optional().describe("Ask the user to let it change this folder too"),
  unsandboxed: z.boolean().optional().describe("Ask the user to let it run outside the fence"),
});

/** How a command ended, with what its agent should know of that. */
export interface Finished extends Pick<Outcome, "ending" | "forget"> {
  notes: string[];
}

type Execute = (supervisor: Pick<Command, "signal" | "begin" | "onText">) => Promise<Finished>;

/** Takes over a command that has passed the policy, and returns as soon as it has begun. */
export type StartInBackground = (call: Call, command: string, execute: Execute) => Promise<ToolResult>;

export interface BashOptions {
  shell: Shell;
  home: Home;
  slots: Slots;
  policy: Policy;
  tokens: Pick<Tokens, "issue">;
  startInBackground: StartInBackground;
}

export function bashTool({ shell, home, slots, policy, tokens, startInBackground }: BashOptions): Tool {
  async function widened(asked: z.output<typeof input>, call: Call, pass: Pass): Promise<Pass> {
    const { command, writable, network = false, unsandboxed: unfenced = false } = asked;
    if (!writable || !pass.fence) return pass;
    const place = locate(writable, "read", call, home, pass);
    if (inspect(place) !== "folder") {
      throw new ParlorError("invalid", `writable names a folder that exists, and ${place.shown} is none.`);
    }
    return pass.requireWritable({ command, folder: call.agent.folder, network, unfenced, writable: place.path });
  }

  function prepare(asked: z.output<typeof input>, call: Call, pass: Pass): Execute {
    const { command, network = false, unsandboxed = false } = asked;
    const timeout = asked.timeout ?? (asked.background ? BACKGROUND_TIMEOUT_SECONDS : DEFAULT_TIMEOUT_SECONDS);
    const { agent } = call;
    const confinement = pass.requireCommand({ command, folder: agent.folder, network, unfenced: unsandboxed });

    return async ({ signal, begin, onText }) => {
      let end = "";
      const outliving: string[] = [];
      async function run(): Promise<Outcome> {
        const token = tokens.issue({ agent: agent.id, call: call.id });
        const running = shell.run({
          command,
          confinement,
          folder: confinement?.fence.authority.folder ?? agent.folder,
          variables: {
            PARLOR_AGENT: agent.id,
            PARLOR_MODEL: agent.model ?? "",
            PARLOR_THINKING: agent.thinking,
            ...token.variables,
            ...(pass.fence && { TMPDIR: pass.fence.authority.temp }),
          },
          timeoutMs: timeout * 1000,
          onTimeout: () => outliving.push(...call.timingOut()),
          signal,
          begin,
          onText(text) {
            onText(text);
            end = (end + text).slice(-HINT_CHARS);
          },
        });
        return running.finally(token.revoke);
      }

      const undone: string[] = [];
      const outcome = await (confinement ? pass.watching(run, (sentence) => undone.push(sentence)) : run());
      const { ending, forget } = outcome;
      const hints =
        confinement && ending !== "stopped" ? fenceHints(confinement.fence, command, end, ending !== 0) : [];
      return { ending, forget, notes: [...notesOn(outcome, timeout), ...outliving, ...undone, ...hints] };
    };
  }

  async function runToEnd(call: Call, execute: Execute): Promise<ToolResult> {
    const output = collectOutput(call, { home, slots });
    const startedAt = performance.now();
    const { ending, notes, forget } = await execute({
      signal: call.signal,
      begin: (record) => call.begin(null, record),
      onText(text) {
        output.add(text);
        call.print(text);
      },
    });
    const durationMs = Math.round(performance.now() - startedAt);
    const { text, commit: keep } = await output.finish(notes);
    return {
      text: text || "[No output.]",
      status: ending === 0 ? "ok" : ending === "stopped" ? "stopped" : "error",
      detail: { type: "command", exitCode: typeof ending === "number" ? ending : null, durationMs },
      commit() {
        forget();
        keep?.();
      },
    };
  }

  return defineTool({
    name: "bash",
    description:
      "Run a command in a new bash shell in the working folder; cd and variables do not carry over. " +
      "There is no stdin or terminal. Returns stdout and stderr together; long output shows its end and names a " +
      "file with the whole. Processes started with & are ended when the command exits.",
    input,
    effect: "change",
    run: (asked, call: Call) =>
      policy.within(call, "change", async (pass) => {
        const allowed = pass.fence?.authority.commands;
        if (allowed) await checkCommands(asked.command, allowed);
        const execute = prepare(asked, call, await widened(asked, call, pass));
        return asked.background ? startInBackground(call, asked.command, execute) : runToEnd(call, execute);
      }),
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
      `Background processes were ended with the call: ${names}. To keep one running, start it without & and with background set.`,
    );
  }
  return notes;
}
