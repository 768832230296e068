import type { Command } from "commander";
import type { CallInput } from "../../contract/calls.ts";
import type { OneShotEnding, ScoopLine } from "../../contract/delegate.ts";
import { ParlorError } from "../../contract/errors.ts";
import { connectToHost, type HostConnection, isAgentsCommand } from "../connect.ts";
import { exitCodeOf, Stopped } from "../exit.ts";
import { print, say } from "../output.ts";
import { pipeStdin } from "../pipe-stdin.ts";
import { errorOf, isAnswer } from "../wait.ts";
import { followOneShot } from "./follow.ts";
import type { OrderOptions } from "./options.ts";
import { readOrder, readSchema, readsStdin } from "./order.ts";

export async function start(words: string[], options: OrderOptions, command: Command): Promise<void> {
  const order = await readOrder(words, options, command);
  const schema = await readSchema(options);
  const host = await connectToHost();
  const stdin = readsStdin(words, options) ? await pipeStdin(host.call) : undefined;
  order.prompt = [order.prompt, stdin].filter(Boolean).join("\n\n");
  if (options.async) return print((await host.call("delegate.spawn", order).finally(host.close)).handle);

  const { session, resume, persistSession } = options;
  const transcript = persistSession === undefined ? "temp" : persistSession ? "sessions" : "nowhere";
  const request = { ...order, schema, session, resume, transcript } as const;
  const interrupted = new Promise<never>((_, reject) =>
    process.once("SIGINT", () => reject(new Stopped("Interrupted, so the one-shot is cancelled."))),
  );
  await Promise.race([runOneShot(host, request, options, readsStdin(words, options)), interrupted]);
}

type Request = CallInput<"delegate.start">;

async function runOneShot(host: HostConnection, request: Request, options: OrderOptions, usedStdin: boolean) {
  const { id, handle } = await takePlace(host, request);
  const later = isAgentsCommand(process.env)
    ? "Its answer will come as a lick."
    : `\`agent wait ${handle}\` prints its answer.`;
  const answered = host.call("delegate.answer", { detachAfterMs: options.backgroundAfter });
  const following = isAgentsCommand(process.env) ? undefined : followOneShot(host, id, usedStdin);
  const ending = await answered.finally(following).catch((error) => {
    if (!(error instanceof ParlorError) || error.code !== "disconnected") throw error;
    throw new ParlorError(error.code, `Parlor went away. ${handle} goes on when it starts again. ${later}`);
  });
  if (!ending) return say(`${handle} goes on in the background. ${later}`);

  if (isAnswer(ending)) await print(ending.answer);
  const error = failureOf(ending);
  if (error) await say(error.message);
  if (ending.transcript) await say(`Transcript of ${handle}: ${ending.transcript}`);
  if (options.usage) await say(usageLine(handle, ending));
  if (error) process.exitCode = exitCodeOf(error);
}

async function takePlace(host: HostConnection, request: Request): Promise<ScoopLine> {
  const started = await host.call("delegate.start", request);
  if (!("full" in started)) return started;
  await say(`Waiting for a free place. ${started.full.replace(/\. .*/, ".")}`);
  return takePlace(host, { ...request, queue: true });
}

/** A one-shot has ended by now, so there is nothing to raise a budget for. */
function failureOf({ failure, ...ending }: OneShotEnding): Error | null {
  return errorOf({ ...ending, failure: failure && { ...failure, raise: undefined } });
}

function usageLine(handle: string, { usage: { usd, unpriced, ...counts } }: OneShotEnding): string {
  return JSON.stringify({ handle, usd: unpriced > 0 ? null : usd, ...counts });
}
