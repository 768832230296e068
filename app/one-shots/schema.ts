import type { Worker } from "node:worker_threads";
import type { Clock } from "../clock.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { deadline } from "../deadline.ts";
import { answerOf, entryBeside, startWorker } from "../workers.ts";
import type { Desk } from "./desk.ts";
import type { Verdict } from "./validate.ts";

const WORKER = { file: entryBeside(import.meta.filename, "schema-worker"), heapMb: 256 };
/** Any honest schema takes milliseconds. This leaves room for a whole fan-out on a busy machine. */
export const VALIDATE_WITHIN_MS = 20_000;

export type Judge = ReturnType<typeof openJudge>;

/** Judges replies by one schema, in turn, in a worker that starts with the first. Aborting `ended` cuts a check short. */
export function openJudge(clock: Clock, schema: string, ended: AbortSignal) {
  let worker: Worker | undefined;
  let last: Promise<unknown> = Promise.resolve();

  async function check(reply: string | undefined): Promise<Verdict> {
    try {
      ended.throwIfAborted();
      const tooSlow = new Error(`it takes more than ${VALIDATE_WITHIN_MS / 1000} s to check`);
      using limit = deadline(clock, VALIDATE_WITHIN_MS, ended, tooSlow);
      worker ??= startWorker(WORKER, { workerData: { schema } });
      worker.postMessage({ reply });
      return await answerOf(worker, limit.signal);
    } catch (error) {
      ended.throwIfAborted();
      throw unusable(messageOf((error as Error).cause ?? error));
    }
  }

  return {
    /** Throws if the schema takes too much time or memory, which no other answer would mend. So do all later checks. */
    judge(reply?: string): Promise<Verdict> {
      const verdict = last.then(() => check(reply));
      last = verdict;
      return verdict;
    },
    [Symbol.asyncDispose]: async () => void (await worker?.terminate()),
  };
}

export async function judge({ core, closing }: Desk, schema: string, reply?: string): Promise<Verdict> {
  await using opened = openJudge(core.clock, schema, closing);
  return await opened.judge(reply);
}

export async function checkSchema(desk: Desk, schema: string): Promise<void> {
  const verdict = await judge(desk, schema);
  if ("problem" in verdict) throw unusable(verdict.problem);
}

const unusable = (cause: string) => new ParlorError("invalid", `The schema cannot be used: ${cause}.`);

export function askForJson(schema: string): string {
  return `A program reads your last message. Make it one JSON value and nothing else, valid against this JSON Schema:\n${schema}`;
}

export function askForRepair(problem: string): string {
  return `That is not valid against the schema: ${problem}\nReply again, with only the corrected JSON.`;
}
