import { type BigIntStats, closeSync, constants, fstatSync, read, readSync, statSync } from "node:fs";
import { relative } from "node:path";
import { promisify } from "node:util";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { MAX_PATH_CHARS } from "../contract/limits.ts";
import type { Call } from "../engine/tool.ts";
import { type Home, resolveTyped } from "../home.ts";
import { refuseSecret } from "../policy/decide.ts";
import { resolveIn } from "../policy/fence.ts";
import { followLinks, isInside } from "../policy/paths.ts";
import type { Sight } from "../policy/sight.ts";
import { checkWorkingFolder } from "../shell/working-folder.ts";
import { codeOf } from "../system-errors.ts";
import { windowsObjection } from "../windows-paths.ts";
import { openVerified } from "./verified-open.ts";

// Every path that a model names is resolved by `locate` and put to its `Pass`, and every file is opened by `openFile`.

/** Files up to this size are read in one synchronous call, which is quicker than a trip to the thread pool. */
const CHUNK_BYTES = 256 * 1024;

export interface Place {
  /** Absolute, with every symlink resolved. It need not exist. */
  path: string;
  /** For sentences: relative if it is inside the agent's folder. */
  shown: string;
}

export interface OpenFile extends Disposable {
  stats: BigIntStats;
  /** The first chunk. */
  head: Buffer;
  /** Whether `head` is all of it. */
  small: boolean;
  chunks(signal: AbortSignal): AsyncGenerator<Buffer>;
  /** Refuses a file over `maxBytes` with a sentence that ends in `remedy`. */
  whole(maxBytes: number, remedy: string, signal: AbortSignal): Promise<Buffer>;
}

const readAt = promisify(read);

export function locate(
  typed: string,
  purpose: "read" | "write",
  { agent }: Pick<Call, "agent">,
  home: Home,
  { fence }: Sight,
): Place {
  if (typed.includes("\0")) throw new ParlorError("invalid", "A path cannot contain a NUL character.");
  if (typed.length > MAX_PATH_CHARS)
    throw new ParlorError("invalid", `A path holds at most ${MAX_PATH_CHARS} characters. Use a shorter one.`);
  const named = resolveTyped(typed, agent.folder, home);
  const shown = isInside(agent.folder, named) ? relative(agent.folder, named) || "." : named;
  const objection = process.platform === "win32" && windowsObjection(named, purpose, [agent.folder, home.root]);
  if (objection) throw new ParlorError("refused", `Cannot use ${shown}: ${objection}.`);
  try {
    if (shown !== named) checkWorkingFolder(agent.folder);
    const path = fence ? resolveIn(fence, named) : followLinks(named);
    if (purpose === "write" && /[\\/]$/.test(typed)) {
      throw new ParlorError("invalid", `${typed} names a folder. Give the path of a file.`);
    }
    if (purpose === "write" && isInside(followLinks(home.outputs), path)) {
      throw new ParlorError("refused", `${shown} is kept output, which is read-only. Write to another path.`);
    }
    return { path, shown };
  } catch (error) {
    throw explain(error, shown);
  }
}

/** Undefined if nothing is there. Devices, pipes and sockets are refused unopened, as reading one may never end. */
export function inspect({ path, shown }: Place): "file" | "folder" | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isFile()) return "file";
  if (stats.isDirectory()) return "folder";
  throw new ParlorError("refused", `${shown} is a device, pipe or socket, not a file. Use bash, with a timeout.`);
}

/** Undefined if nothing is there. With an agent's `sight`, a hard link to a secret is refused. */
export function openFile(place: Place, sight?: Sight): OpenFile | undefined {
  const kind = inspect(place);
  if (!kind) return undefined;
  if (kind === "folder") {
    throw new ParlorError("invalid", `${place.shown} is a folder. Name a file in it; find lists them.`);
  }
  let fd: number | undefined;
  try {
    // Without waiting, in case a pipe has taken the file's place by now.
    fd = openVerified(place.path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(fd, { bigint: true });
    if (sight?.isSecretsLink(stats)) throw refuseSecret(place.shown);
    return fileOn(fd, stats, place);
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw explain(error, place.shown);
  }
}

function fileOn(fd: number, stats: BigIntStats, { shown }: Place): OpenFile {
  const size = Number(stats.size);
  // Files that the kernel makes up claim a size of 0, so the end is found by reading.
  const buffer = Buffer.allocUnsafe(Math.min(size || CHUNK_BYTES, CHUNK_BYTES) + 1);
  let filled = 0;
  for (let got = -1; got !== 0 && filled < buffer.length; filled += got) {
    got = readSync(fd, buffer, filled, buffer.length - filled, filled);
  }
  const head = buffer.subarray(0, filled);
  const small = filled < buffer.length;

  async function* chunks(signal: AbortSignal) {
    yield head;
    for (let position = filled; !small; ) {
      signal.throwIfAborted();
      const { buffer, bytesRead } = await readAt(fd, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }

  async function whole(maxBytes: number, remedy: string, signal: AbortSignal) {
    const parts: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of chunks(signal)) {
      bytes += chunk.length;
      if (Math.max(size, bytes) > maxBytes) {
        throw new ParlorError("refused", `${shown} is over the limit of ${formatBytes(maxBytes)}. ${remedy}`);
      }
      parts.push(chunk);
    }
    return Buffer.concat(parts);
  }

  return { stats, head, small, chunks, whole, [Symbol.dispose]: () => closeSync(fd) };
}

export function missing({ path, shown }: Place): ParlorError {
  const where = shown === path ? "" : ` (looked for ${path})`;
  return new ParlorError("not-found", `${shown} does not exist${where}. Check the path, or look for it with find.`);
}

const CAUSES: Record<string, string> = {
  EACCES: "permission is denied. Use another path, or ask the user",
  EPERM: "the system does not permit it. Use another path, or ask the user",
  EROFS: "its disk is read-only. Use another path",
  ENOSPC: "the disk is full. Nothing was changed; ask the user to free some space",
  EDQUOT: "the disk quota is used up. Nothing was changed; ask the user to free some space",
  ENOTDIR: "a part of that path is a file, not a folder. Check the path",
  ELOOP: "its symbolic links form a loop. Check them with ls -l",
  ENAMETOOLONG: "the name is too long. Use a shorter one",
  EBUSY: "another program or a mount holds it. Try again, or use bash",
};

/** Turns a system error into a sentence, and passes every other error through. */
export function explain(error: unknown, shown: string): unknown {
  const cause = CAUSES[codeOf(error)];
  return cause ? new ParlorError("refused", `Cannot use ${shown}: ${cause}.`, { cause: error }) : error;
}
