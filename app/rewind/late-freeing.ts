import { close, constants, openSync } from "node:fs";
import { promisify } from "node:util";
import { ONLY_HOLD } from "../tools/verified-open.ts";

/** Well below the 4,096 descriptors that Linux allows a process at the least. */
const MAX_HELD_FILES = 1024;

const closeFile = promisify(close);
let heldFiles = 0;

/**
 * Freeing a file's blocks can hold the thread for a millisecond, on a disk that is trimmed as it goes. A file that
 * is held open when it loses its name is freed only after this is disposed of, and off the main thread.
 */
export function lateFreeing() {
  const fds: number[] = [];

  async function free() {
    for (const fd of fds) {
      await closeFile(fd).catch(() => {});
      heldFiles--;
    }
  }

  return {
    hold(name: string | Buffer) {
      if (process.platform !== "linux" || heldFiles >= MAX_HELD_FILES) return;
      fds.push(openSync(name, ONLY_HOLD | constants.O_NOFOLLOW));
      heldFiles++;
    },
    [Symbol.dispose]: () => void free(),
  };
}
