import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { FolderTrust, ProjectFolders } from "../contract/trust.ts";
import type { Core } from "../engine/core.ts";
import { realThisTurn } from "./path-shortcuts.ts";
import { realOrSame } from "./paths.ts";
import { AGENT_FOLDERS } from "./runs-later.ts";

export type Trust = ReturnType<typeof openTrust>;

/** Trust is for one real folder: not for a link's next target, nor for a repository cloned inside it. */
export function openTrust({ store: { sql, cached }, events }: Pick<Core, "store" | "events">) {
  const list = (): FolderTrust[] =>
    sql<{ folder: string; trusted: number }>("SELECT * FROM folderTrust ORDER BY folder")
      .all()
      .map(({ folder, trusted }) => ({ folder, trusted: trusted === 1 }));

  function isTrusted(folder: string): boolean {
    const real = realThisTurn(folder);
    const find = () => sql("SELECT 1 FROM folderTrust WHERE folder = ? AND trusted").get(real);
    return cached("folderTrust.folder", real, find) !== undefined;
  }

  return {
    list,
    isTrusted,

    /** Expects to be inside a transaction. A "no" is kept too, so that the window asks only once. */
    set({ folder, trusted }: FolderTrust): void {
      // A folder that has since become a link must still lose its trust under its own name.
      sql("DELETE FROM folderTrust WHERE folder = ?").run(folder);
      sql("INSERT OR REPLACE INTO folderTrust VALUES (?, ?)").run(realOrSame(folder), Number(trusted));
      events.toHost({ type: "trust", trust: list() });
    },

    async inspect(folder: string): Promise<ProjectFolders> {
      const found: string[] = [];
      for (const name of AGENT_FOLDERS) {
        if ((await stat(join(folder, name)).catch(() => undefined))?.isDirectory()) found.push(name);
      }
      return { folder: realOrSame(folder), trusted: isTrusted(folder), found };
    },
  };
}
