import { readdirSync, type Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { onDisk } from "./journal/byte-path.ts";
import { type Batch, hashOf } from "./journal/contents.ts";
import { reach, readVersion } from "./journal/disk.ts";
import { ABSENT, type Version } from "./journal/version.ts";

export type Present = ReturnType<typeof present>;

/** Looks at files as they are now, by their exact names and never through a link. */
export function present() {
  const within = reach();
  const listings = new Map<string, Set<string>>();

  /** Where letter case is ignored, `Readme` answers for `README` too, and a rename would look like no change. */
  function isSpelledSo(path: string): boolean {
    if (process.platform === "linux") return true;
    const [folder, name] = [dirname(path), basename(path)];
    if (!listings.get(folder)?.has(name)) listings.set(folder, new Set(readdirSync(onDisk(folder), "latin1")));
    return listings.get(folder)?.has(name) === true;
  }

  return {
    ...within,
    async read(path: string, keep: Batch["add"] = async (content) => hashOf(content), stats?: Stats) {
      const seen = await readVersion(within, path, keep, stats);
      return seen.version === ABSENT || isSpelledSo(path) ? seen : { version: ABSENT as Version, stamp: "" };
    },
  };
}
