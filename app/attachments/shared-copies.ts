import { existsSync, globSync, linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Core, Feature } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { attachedFolder } from "./copies.ts";

// A branch's conversation names the original's copies, which it may not read. It gets the same ones, and is told.

/** Before the commit that makes the branch, so that no crash leaves one without its files. */
export function shareCopies(home: Home, original: string, branch: string): void {
  const [from, to] = [attachedFolder(home, original), attachedFolder(home, branch)];
  for (const path of globSync("*/*", { cwd: from })) {
    mkdirSync(dirname(join(to, path)), { recursive: true, mode: 0o700 });
    if (!existsSync(join(to, path))) linkSync(join(from, path), join(to, path));
  }
}

/** A section, because a note would be lost to a rewind or a compaction. */
export function sharedCopies({ store }: Core, home: Home): Feature {
  return {
    sections({ id }) {
      const folder = attachedFolder(home, id);
      if (!store.sql("SELECT 1 FROM branches WHERE agent = ?").get(id) || !existsSync(folder)) return {};
      return { attached: `Where earlier messages name another attached folder, its files are now in ${folder}.` };
    },
  };
}
