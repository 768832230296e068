import { join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Sprinkle } from "../contract/sprinkles.ts";
import type { Feature } from "../engine/core.ts";
import { retiredBy } from "../engine/events.ts";
import type { Call } from "../engine/tool.ts";
import type { Authority } from "../licks/authority.ts";
import type { Licks } from "../licks/licks.ts";
import { type Suspect, writeOf } from "../licks/suspects.ts";
import { isInside } from "../policy/paths.ts";
import type { ScoopContext } from "../scoops/context.ts";
import { type Listing, pageAmong, readStamped, sprinklesFolder } from "./folder.ts";
import { followSprinkles } from "./follow.ts";
import { standingAfter } from "./ownership.ts";
import { exists, type SprinkleRow, type SprinkleRows } from "./sprinkle-rows.ts";
import { type Doings, hasOldNews, writersOf } from "./writers.ts";

const REMOVED: Listing = { files: {}, renamedAtMs: 0, problem: null };

export type Shelf = ReturnType<typeof openShelf>;

interface ShelfParts {
  rows: SprinkleRows;
  licks: Licks;
  authority: Authority;
  /** Part of the transaction that stores the problem. */
  onProblem(row: SprinkleRow, problem: string): void;
}

/** Keeps the rows true to shared/sprinkles: which there are, what files they have, and who wrote them. */
export function openShelf(context: ScoopContext, { rows, licks, authority, onProblem }: ShelfParts) {
  const { core } = context;
  const root = sprinklesFolder(context.home);
  const folder = followSprinkles(root, () => look());
  const writes: Doings["writes"] = new Map();
  const commandsEndedAtMs: Doings["commandsEndedAtMs"] = new Map();
  const begun = new WeakMap<Call, ReturnType<typeof writeOf> | "command">();
  let lookedAtMs = 0;

  function describe({ name, owner, strangers, revision, problem, files }: SprinkleRow): Sprinkle {
    return {
      name,
      owner,
      strangers: strangers.map((id) => core.agents.get(id)?.name ?? "A deleted agent"),
      revision,
      problem: problem ?? (pageAmong(files) ? null : "It has no index.html yet."),
    };
  }

  const list = () => rows.all().filter(exists).map(describe);
  const announce = (made?: string) => core.events.toHost({ type: "sprinkles", sprinkles: list(), made });

  function record(name: string, row: SprinkleRow | undefined, now: Listing, atWork: Suspect[]): void {
    const change = { folder: join(root, name), before: row?.files ?? {}, now };
    const writers = now === REMOVED ? [] : writersOf(core, authority, { writes, commandsEndedAtMs, atWork }, change);
    const standing = standingAfter(context, row, writers);
    // Whoever brings old files to light, by a move or by tidying up, need not be who wrote them.
    const owner = row?.isPartial || hasOldNews(change, lookedAtMs) ? null : standing.owner;
    const { renamedAtMs, ...content } = now;
    const next = { name, ...standing, ...content, owner, revision: (row?.revision ?? 0) + 1 };
    rows.put(next, core.clock.now());
    if (row && owner !== null && owner !== row.owner) rows.keep({ name }, "null");
    if (next.problem && next.problem !== row?.problem) onProblem(next, next.problem);
    if (writers.length > 0 && pageAmong(now.files) && !pageAmong(change.before)) announce(name);
  }

  function look(alsoAtWork: Suspect[] = []): void {
    try {
      const startedAtMs = Date.now();
      const listings = folder.list();
      const known = new Map(rows.all().map((row) => [row.name, row]));
      const contentOf = ({ files, problem }: Omit<Listing, "renamedAtMs">) => JSON.stringify([files, problem]);
      const changed = [...new Set([...known.keys(), ...listings.keys()])].filter(
        (name) => contentOf(known.get(name) ?? REMOVED) !== contentOf(listings.get(name) ?? REMOVED),
      );
      if (changed.length > 0) {
        const atWork = [...licks.atWork(), ...alsoAtWork];
        core.store.transaction(() => {
          for (const name of changed) record(name, known.get(name), listings.get(name) ?? REMOVED, atWork);
          announce();
        });
      }
      commandsEndedAtMs.clear();
      lookedAtMs = startedAtMs;
    } catch (error) {
      // What was done stays noted for the next look, and until then the changed files are not served.
      core.log("The sprinkles could not be listed.", error);
    }
  }

  function catchUp(): void {
    if (folder.hasChanged()) look();
  }

  // Changes are taken in before an effect and after it, so that each is laid to the right door.
  const feature: Feature = {
    beforeEffect(call, intent) {
      catchUp();
      const write = writeOf(intent);
      if (!write) begun.set(call, "command");
      else if (isInside(root, write.path)) {
        begun.set(call, write);
        writes.set(write.path, { agent: call.run.agent, hash: write.hash });
      }
    },
    refineResult(result, call) {
      const effect = begun.get(call);
      if (effect === "command") {
        commandsEndedAtMs.set(call.run.agent, Date.now());
        catchUp();
      } else if (effect) {
        look();
        writes.delete(effect.path);
      }
      return result;
    },
  };
  licks.onBackgroundEnding((agent) => commandsEndedAtMs.set(agent, Date.now()));
  // Only a look lets go of what is noted, and where no sprinkle changes there would be none.
  const stopListening = core.events.onHost((event) => {
    if (commandsEndedAtMs.has(retiredBy(event) ?? "")) look();
  });

  function demand(name: string): SprinkleRow {
    catchUp();
    const row = rows.get(name);
    if (!row || !exists(row)) throw new ParlorError("not-found", `There is no sprinkle "${name}".`);
    return row;
  }

  return {
    feature,
    describe,
    demand,
    close() {
      stopListening();
      folder.close();
    },

    /** A run that the last host left open answers for what changed just before it died. */
    start: () => look(core.runs.open().map(({ agent }) => ({ agent }))),

    list(): Sprinkle[] {
      catchUp();
      return list();
    },

    /** The empty path is its page. */
    read(name: string, path: string) {
      const row = rows.get(name);
      const file = path || (pageAmong(row?.files ?? {}) ?? "");
      const isListed = row?.problem === null && Object.hasOwn(row.files, file);
      return isListed ? readStamped(join(root, name, file), row.files[file]) : undefined;
    },

    assign(name: string, revision: number, owner: string): void {
      const row = demand(name);
      if (row.revision !== revision) throw new ParlorError("refused", `${name} has just changed. Look at it again.`);
      const allowed = [...(owner === row.owner ? row.allowed : []), ...row.strangers];
      core.store.transaction(() => {
        rows.put({ ...row, owner, allowed, strangers: [], revision: revision + 1 }, core.clock.now());
        announce();
      });
    },
  };
}
