import { readFile, stat } from "node:fs/promises";
import { messageOf } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { isAbsent } from "../system-errors.ts";

/** Several times the longest published role or skill, and short enough to leave a model's window room for the job. */
const MAX_FILE_BYTES = 256 * 1024;
/** Parsed files that are remembered; past it, all are read afresh. */
const MAX_REMEMBERED = 10_000;

export interface Broken {
  path: string;
  cause: string;
}

export const describeBroken = ({ path, cause }: Broken) => `${path}${cause.startsWith("line ") ? "," : ":"} ${cause}.`;

/** Reads a file again only when it has changed. An absent one gives nothing. */
export function rememberingReader<Parsed>(parse: (path: string, text: string) => Parsed | Promise<Parsed>) {
  const remembered = new Map<string, { stamp: string; parsed: Promise<Parsed> }>();
  return async (path: string): Promise<(Parsed | Broken)[]> => {
    try {
      const file = await stat(path);
      if (!file.isFile()) return [];
      if (file.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_FILE_BYTES)}`);
      const stamp = `${file.ino} ${file.size} ${file.ctimeMs}`;
      let known = remembered.get(path);
      if (known?.stamp !== stamp) {
        const text = new TextDecoder().decode(await readFile(path));
        known = { stamp, parsed: Promise.try(parse, path, text) };
        if (remembered.size >= MAX_REMEMBERED) remembered.clear();
        remembered.set(path, known);
      }
      return [await known.parsed];
    } catch (error) {
      return isAbsent(error) ? [] : [{ path, cause: messageOf(error) }];
    }
  };
}
