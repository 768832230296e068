import type { RunResult } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import type { HostConnection } from "./connect.ts";
import { Stopped } from "./exit.ts";
import { print } from "./output.ts";

/** Submits an input, waits for the run that takes it, and prints its answer. Any other ending is thrown. */
export async function printAnswer(host: HostConnection, submit: () => Promise<{ input: number }>): Promise<void> {
  const detached = new Promise<never>((_, reject) =>
    process.once("SIGINT", () => reject(new Stopped("Detached. The work goes on; `parlor stop` ends it."))),
  );
  const result = await Promise.race([submit().then(({ input }) => host.call("input.wait", { input })), detached]);
  // A reply that was cut for length is still an answer. Text from before any other failure is not.
  if (result.outcome === "done" || (result.outcome === "failed" && result.failure?.remedy === "continue"))
    await print(result.answer);
  const error = errorOf(result);
  if (error) throw error;
}

function errorOf({ outcome, failure }: RunResult): Error | null {
  const cause = [failure?.message, failure?.detail].filter(Boolean);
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
