import * as z from "zod";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Pass, Policy } from "../policy/policy.ts";
import type { Tokens } from "../policy/tokens.ts";
import type { Outcome, Shell } from "../shell/shell.ts";
import { fenceHints } from "./fence-hints.ts";
import { collectOutput } from "./output-limit.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
/** A day. A model that asks for more has usually counted in milliseconds. */
const MAX_TIMEOUT_SECONDS = 86_400;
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
  network: z.boolean().optional().describe("Ask the user to let it use the network"),
  unsandboxed: z.boolean().optional().describe("Ask the user to let it run outside the fence"),
});

export interface BashOptions {
  shell: Shell;
  home: Home;
  policy: Policy;
  tokens: Pick<Tokens, "issue">;
}

export function bashTool({ shell, home, policy, tokens }: BashOptions): Tool {
  async function attempt(asked: z.output<typeof input>, call: Call<null>, pass: Pass): Promise<ToolResult> {
    const { command, timeout = DEFAULT_TIMEOUT_SECONDS, network = false, unsandboxed = false } = asked;
    const { agent } = call;
    const confinement = pass.requireCommand({ command, folder: agent.folder, network, unfenced: unsandboxed });
    const output = collectOutput(call, home);
    let end = "";

    async function execute(): Promise<Outcome> {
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
        signal: call.signal,
        begin: (record) => call.begin(null, record),
        onText(text) {
          output.add(text);
          call.print(text);
          end = (end + text).slice(-HINT_CHARS);
        },
      });
      return running.finally(token.revoke);
    }

    const startedAt = performance.now();
    const undone: string[] = [];
    const outcome = await (confinement ? pass.watching(execute, (sentence) => undone.push(sentence)) : execute());
    const { ending } = outcome;
    const durationMs = Math.round(performance.now() - startedAt);
    const hints = confinement && ending !== "stopped" ? fenceHints(confinement.fence, command, end, ending !== 0) : [];
    return {
      text: (await output.finish([...notesOn(outcome, timeout), ...undone, ...hints])) || "[No output.]",
      status: ending === 0 ? "ok" : ending === "stopped" ? "stopped" : "error",
      detail: { type: "command", exitCode: typeof ending === "number" ? ending : null, durationMs },
      commit: outcome.forget,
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
    run: (asked, call) => policy.within(call, "change", (pass) => attempt(asked, call, pass)),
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
