import { dirname, sep } from "node:path";
import type { Call, ToolResult } from "../../engine/tool.ts";
import type { ChangeIntent } from "../../tools/file-changes.ts";
import { onDisk, toBytePath } from "./byte-path.ts";
import { statsOf } from "./disk.ts";
import type { Journal } from "./journal.ts";
import { ABSENT, contentOf, fileVersion, folderVersion, unknown, type Version } from "./version.ts";

/** What a new file and folder usually get. The real modes are filled in once they exist. */
const USUAL_MODES = { file: 0o644, folder: 0o755 };

/** Journals `write` and `edit` exactly, in any folder, in the commit that announces them: a crash loses nothing. */
export function toolChanges({ core, contents, changes, claim }: Journal) {
  const open = new Map<string, AsyncDisposableStack>();

  return {
    async starting(call: Call, intent: ChangeIntent): Promise<() => void> {
      const path = toBytePath(intent.place.path);
      const folders: string[] = [];
      for (let folder = dirname(path); !statsOf(onDisk(folder)); folder = dirname(folder)) folders.unshift(folder);

      const held = new AsyncDisposableStack();
      open.set(call.id, held);
      held.use(await claim([...folders, path]));
      const batch = held.use(contents.batch());
      const { before, after, mode = USUAL_MODES.file } = intent.contents();
      const inGit = path.toLowerCase().includes(`${sep}.git${sep}`);
      const versionOf = async (content: Buffer | undefined): Promise<Version> =>
        !content ? ABSENT : inGit ? unknown("git") : fileVersion(mode, await batch.add(content));
      const made = folders.map((path) => ({ path, before: ABSENT, after: folderVersion(USUAL_MODES.folder) }) as const);
      const all = [...(inGit ? [] : made), { path, before: await versionOf(before), after: await versionOf(after) }];
      const storeContents = await batch.seal();

      const suspects = [{ call: call.id, agent: call.run.agent, background: false }];
      return () => {
        storeContents();
        // A crash may have cut an earlier try short.
        changes.forget(call.id);
        for (const change of all) changes.insert({ ...change, suspects, doubt: null, reverts: 0 }, core.clock.now());
      };
    },

    /** Resolves with what to commit along with the result. */
    async ended(call: string, { detail }: ToolResult): Promise<() => void> {
      await open.get(call)?.disposeAsync();
      open.delete(call);
      if (detail?.type !== "change") return () => changes.forget(call);
      const made = changes.of([call]).flatMap(({ id, path, before, after }) => {
        const stats = before === ABSENT ? statsOf(onDisk(path)) : undefined;
        const content = contentOf(after);
        if (stats?.isFile() && content) return { id, after: fileVersion(stats.mode, content) };
        return stats?.isDirectory() && !content ? { id, after: folderVersion(stats.mode) } : [];
      });
      return () => {
        for (const { id, after } of made) changes.correct(id, after);
      };
    },
  };
}
