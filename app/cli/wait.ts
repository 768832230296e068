import type { Agent } from "../contract/agents.ts";
import type { CallOutput, RunResult } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import { concerns, isEcho, type Pending } from "../contract/pending.ts";
import { amountInWords } from "../contract/usage.ts";
import { revealedLine } from "../contract/visible.ts";
import { howToSettle } from "./answers.ts";
import type { HostConnection } from "./connect.ts";
import { Stopped } from "./exit.ts";
import { print, say } from "./output.ts";

type Receipt = CallOutput<"agent.send">;

/** Submits an input, waits for the run that takes it, and prints its answer. Any other ending is thrown. */
export async function printAnswer(host: HostConnection, submit: () => Promise<Receipt>): Promise<void> {
  const detached = new Promise<never>((_, reject) =>
    process.once("SIGINT", () => reject(new Stopped("Detached. The work goes on; `parlor stop` ends it."))),
  );
  const result = await Promise.race([submit().then((receipt) => follow(host, receipt)), detached]);
  if (isAnswer(result)) await print(result.answer);
  const error = errorOf(result);
  if (error) throw error;
}

/** Waits for the run's end, and meanwhile names whatever holds it up. */
async function follow(host: HostConnection, { input, agent }: Receipt): Promise<RunResult> {
  const named = new Set<string>();
  const agents = new Map<string, Agent>();
  function name(pending: Pending) {
    const { id } = pending;
    if (named.has(id) || isEcho(pending) || !concerns(pending, agent, agents)) return;
    named.add(id);
    void nameQuestion(pending);
  }
  host.onEvent((event) => {
    if (event.type === "agent") agents.set(event.agent.id, event.agent);
    if (event.type === "asked") name(event.pending);
  });
  const opened = host.call("host.open", {}).then((state) => {
    for (const one of state.agents) agents.set(one.id, one);
    for (const problem of state.problems) void say(revealedLine(problem));
    state.pending.forEach(name);
  });
  const [result] = await Promise.all([host.call("input.wait", { input }), opened]);
  return result;
}

export function nameQuestion(pending: Pending): Promise<void> {
  const { id, question } = pending;
  return say(
    `Waiting for you (${id}): ${revealedLine(question.summary)}\nSee \`parlor pending\`, then ${howToSettle(pending)}.`,
  );
}

/** A reply that was cut for length is still an answer. Text from before any other failure is not. */
export function isAnswer({ outcome, failure }: RunResult): boolean {
  return outcome === "done" || (outcome === "failed" && failure?.remedy === "continue" && !failure.reason);
}

export function errorOf({ outcome, failure }: RunResult): Error | null {
  const { reason, message, detail, raise } = failure ?? {};
  const offer =
    raise && `\`parlor retry --raise\` raises it to at least ${amountInWords(raise.measure, raise.to)} and continues.`;
  const cause = [reason ? `${reason}: ${message}` : message, detail, offer].filter(Boolean);
  switch (outcome) {
    case "done":
      return null;
    case "stopped":
      return new Stopped("The run was stopped.");
    case "withdrawn":
      return new Stopped("The message was withdrawn before the cone read it.");
    case "failed":
      return new ParlorError("refused", cause.join("\n"));
    case "held":
      return new ParlorError(
        "refused",
        ["The message is queued behind a failed run. Mend the cause, then run `parlor retry`.", ...cause].join("\n"),
      );
  }
}
