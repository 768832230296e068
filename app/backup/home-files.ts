import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Home } from "../home.ts";
import { unlessGone } from "../system-errors.ts";

export interface HomeFile {
  path: string;
  type: "file" | "directory" | "symlink";
}

/** In private/: the live database, for which a snapshot stands in, and what belongs to this machine's host alone. */
const NOT_KEPT =
  /^(parlor\.db|automatic-backup\.db|damaged$|parlor\.log|host\.|serve\.json$|electron$|terminal$|(mcp-)?keys\.json|\.parlor-)/;

/** What a backup holds beside the database, folders before their contents. Sockets and caches are no part of it. */
export async function* homeFiles(home: Home, withKeys: boolean, folder = home.root): AsyncGenerator<HomeFile> {
  for (const item of (await unlessGone(readdir(folder, { withFileTypes: true }))) ?? []) {
    const path = join(folder, item.name);
    const isKept =
      dirname(path) === home.private
        ? !NOT_KEPT.test(basename(path))
        : ![home.agentSocket, home.bin, home.builtInSkills, home.temp].includes(path);
    if (!isKept && !(withKeys && path === home.keys)) continue;
    // A link at the top is the user's own, to their dotfiles say. Below, an agent may have aimed one at any secret.
    const found = folder === home.root ? await unlessGone(stat(path)) : item;
    if (found?.isSymbolicLink()) yield { path, type: "symlink" };
    if (found?.isFile()) yield { path, type: "file" };
    if (found?.isDirectory()) {
      yield { path, type: "directory" };
      yield* homeFiles(home, withKeys, path);
    }
  }
}
