import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { Call } from "../engine/tool.ts";
import { type Home, outputsOf } from "../home.ts";

/** Holds any real build log; a runaway command fills no disk. */
export const MAX_OUTPUT_BYTES = 64 * 1024 ** 2;
/** Past either of these, an agent's oldest outputs go. */
export const MAX_OUTPUT_FOLDER_BYTES = 256 * 1024 ** 2;
const MAX_OUTPUT_FILES = 500;

export function removeOutputs(home: Home, agentId: string): Promise<void> {
  return rm(outputsOf(home, agentId), { recursive: true, force: true });
}

/** Keeps the whole of a call's output. A disk that fails loses only this copy, never the result. */
export function openOutputFile(home: Home, call: Pick<Call, "id" | "agent">) {
  const folder = outputsOf(home, call.agent.id);
  const path = join(folder, `${call.id}.txt`);
  let fd: number | undefined;
  let totalBytes = 0;
  let failure: string | undefined;

  function create(): number {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A call that runs again after a crash finds its earlier, read-only file.
    rmSync(path, { force: true });
    return openSync(path, "wx", 0o400);
  }

  return {
    path,
    /** What was too much to keep, if anything. */
    lacks: () =>
      totalBytes > MAX_OUTPUT_BYTES ? `All after the first ${formatBytes(MAX_OUTPUT_BYTES)} was cut.` : undefined,
    isKept: () => failure === undefined,

    /** Writes at once, so a fast command waits for the disk rather than filling memory. */
    append(text: string): void {
      const room = MAX_OUTPUT_BYTES - totalBytes;
      totalBytes += Buffer.byteLength(text);
      if (room <= 0 || failure) return;
      try {
        fd ??= create();
        writeFileSync(fd, Buffer.from(text).subarray(0, room));
      } catch (error) {
        failure = messageOf(error);
      }
    },

    /** Returns the sentence that tells the model where the output is. */
    async close(): Promise<string> {
      if (fd !== undefined) closeSync(fd);
      const size = formatBytes(totalBytes);
      if (failure) return `The whole (${size}) could not be kept: ${failure}.`;
      await removeOldest(folder, path).catch(() => {});
      const kept = this.lacks() ? `the first ${formatBytes(MAX_OUTPUT_BYTES)} of ${size}` : `the whole (${size})`;
      return `Use read or grep on ${kept}: ${path} `;
    },
  };
}

async function removeOldest(folder: string, keep: string) {
  const paths = (await readdir(folder, { withFileTypes: true })).flatMap((item) =>
    item.isFile() ? join(folder, item.name) : [],
  );
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  let bytes = 0;
  for (const [index, { path, stats }] of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
    bytes += stats.size;
    if (path !== keep && (bytes > MAX_OUTPUT_FOLDER_BYTES || index >= MAX_OUTPUT_FILES)) await rm(path);
  }
}
