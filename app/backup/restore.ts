import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, rename, rm, rmdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { type Home, locateHome } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { MIGRATIONS } from "../store/migrations/index.ts";
import { onceReleased } from "../store/once-released.ts";
import { syncFolder } from "../store/write-atomically.ts";
import { unlessGone } from "../system-errors.ts";
import { letGo } from "./let-go.ts";
import type { Manifest } from "./manifest.ts";
import { type Move, rehome } from "./rehome.ts";
import { fromNewerParlor, unpack } from "./unpack.ts";

const STAGING_PREFIX = ".restoring-";
/** What a folder may hold and still count as empty: the system's own litter, and that of a restore that was killed. */
const LITTER = /^(\.DS_Store$|lost\+found$|\.restoring-)/;

export interface Restored extends Manifest {
  /** The cones that were working, and now wait for a message. */
  stopped: string[];
}

/** Fills an empty home from a backup. It is unpacked and checked aside first, so a failure leaves the home empty. */
export async function restore(home: Home, file: string, signal: AbortSignal): Promise<Restored> {
  if (!(await unlessGone(stat(file)))?.isFile()) throw new ParlorError("not-found", `There is no file ${file}.`);
  await demandEmpty(home);
  const created = await mkdir(home.root, { recursive: true, mode: 0o700 });
  // Inside the home, which may be a volume of its own.
  const staging = await mkdtemp(join(home.root, STAGING_PREFIX));
  const moved: string[] = [];
  try {
    const manifest = await unpack(file, staging, signal);
    const stopped = prepareDatabase(locateHome({ PARLOR_HOME: staging }).database, file, {
      from: manifest.home,
      to: realOrSame(home.root),
    });
    await demandEmpty(home);
    await chmod(home.root, 0o700);
    // The database comes last: without it, no host takes this for a whole home.
    const names = (await readdir(staging)).filter((name) => !LITTER.test(name) && name !== basename(home.private));
    for (const name of [...names, basename(home.private)]) {
      await onceReleased(() => rename(join(staging, name), join(home.root, name)));
      moved.push(join(home.root, name));
    }
    await removeStaging(home);
    await syncFolder(home.root);
    return { ...manifest, stopped };
  } catch (error) {
    for (const path of [staging, ...moved]) await rm(path, { recursive: true, force: true });
    if (created) await rmdir(home.root).catch(() => {});
    throw signal.aborted ? error : explained(error, file);
  }
}

async function demandEmpty({ root }: Home): Promise<void> {
  if ((await unlessGone(readdir(root)))?.some((name) => !LITTER.test(name)))
    throw new ParlorError(
      "refused",
      `${root} is already in use, and a restore never overwrites. Quit Parlor and move that folder aside, or point PARLOR_HOME at an empty one.`,
    );
}

async function removeStaging({ root }: Home): Promise<void> {
  for (const name of await readdir(root))
    if (name.startsWith(STAGING_PREFIX)) await rm(join(root, name), { recursive: true, force: true });
}

function prepareDatabase(database: string, file: string, move: Move): string[] {
  if (!existsSync(database)) throw new Error("it holds no database");
  const db = new Database(database);
  try {
    if ((db.pragma("user_version", { simple: true }) as number) > MIGRATIONS.length) throw fromNewerParlor(file);
    if (db.pragma("quick_check(1)", { simple: true }) !== "ok") throw new Error("its database fails its check");
    letGo(db);
    rehome(db, move);
    return db
      .prepare<[], string>("SELECT name FROM agents WHERE held AND NOT archived AND cone IS NULL ORDER BY rowid")
      .pluck()
      .all();
  } finally {
    db.close();
  }
}

function explained(error: unknown, file: string): ParlorError {
  if (error instanceof ParlorError) return error;
  const why = messageOf(error).replace(/\.$/, "");
  return Object(error).syscall
    ? new ParlorError("storage", `${file} could not be restored: ${why}. The home was left empty.`)
    : new ParlorError(
        "invalid",
        `${file} is damaged, cut short or not a Parlor backup (${why}). Nothing was restored.`,
      );
}
