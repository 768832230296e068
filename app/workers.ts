import { once } from "node:events";
import { dirname, extname, join } from "node:path";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { unpacked } from "./unpacked.ts";

/** The file of an entry in vite.config.ts that sits beside a module, in the source and in a build alike. */
export function entryBeside(module: string, name: string): string {
  return unpacked(join(dirname(module), name + extname(module)));
}

export interface Thread {
  file: string;
  /** Past this, the thread is ended and the host goes on. */
  heapMb: number;
}

/** A thread for input that may have been built to be slow or huge. Disposing of it ends it, whatever it is doing. */
export function startWorker({ file, heapMb }: Thread, given: Pick<WorkerOptions, "workerData" | "transferList">) {
  return new Worker(file, { ...given, resourceLimits: { maxOldGenerationSizeMb: heapMb } });
}

/** Its next message. Rejects if the thread fails, or when the signal aborts. */
export async function answerOf<Answer>(worker: Worker, signal: AbortSignal): Promise<Answer> {
  const [answer] = await once(worker, "message", { signal });
  return answer;
}
