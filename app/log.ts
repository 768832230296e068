import { appendFile, rename, stat } from "node:fs/promises";
import { inspect } from "node:util";

/** The log and the one before it each stay near this size. */
const MAX_LOG_BYTES = 2 * 1024 * 1024;

export type Log = (text: string, error?: unknown) => void;

/** Writes in order and in the background. A log that cannot be written never stops the work it describes. */
export function openLog(path: string, mask: (text: string) => string): { log: Log; flushed(): Promise<void> } {
  let written = Promise.resolve();

  async function write(line: string) {
    await appendFile(path, line, { mode: 0o600 });
    if ((await stat(path)).size > MAX_LOG_BYTES) await rename(path, `${path}.1`);
  }

  return {
    log(text, error) {
      const line = mask(`${new Date().toISOString()} ${text}${error === undefined ? "" : `\n${inspect(error)}`}\n`);
      written = written.then(() => write(line)).catch(() => {});
    },
    flushed: () => written,
  };
}
