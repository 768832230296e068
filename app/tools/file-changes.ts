import { accessSync, type BigIntStats, constants, existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { ParlorError } from "../contract/errors.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Pass } from "../policy/passes.ts";
import type { Policy } from "../policy/policy.ts";
import type { Sight } from "../policy/sight.ts";
import { slices } from "../slices.ts";
import { type ChangeDetail, describeChange } from "./describe-change.ts";
import { explain, locate, openFile, type Place } from "./file-access.ts";
import { replaceFile, temporaryBeside } from "./replace-file.ts";
import { hashOf, type SeenFiles, stampOf } from "./seen-files.ts";

/** A change holds the file in memory a few times over, and searches it on the main thread. */
const MAX_CHANGED_FILE_BYTES = 16 * 1024 ** 2;

/** Committed before the disk is touched: enough to learn afterwards what happened, and to report it. */
export interface ChangeIntent {
  place: Place;
  temporary: string;
  /** Hashes; `before` is absent for a new file. */
  before?: string;
  after: string;
  text: string;
  detail: ChangeDetail;
  /** For `beforeEffect`. Being a function, it is not stored. */
  contents(): { before: Buffer | undefined; after: Buffer; mode: number | undefined };
}

/** Makes a file's new content from its present one, if it has any. `note` is added to the result. */
type Rewrite = (before: Buffer | undefined, place: Place) => { content: Buffer; note?: string };

export type FileChanges = ReturnType<typeof fileChanges>;

/** The one way in which tools change a file. */
export function fileChanges(seen: SeenFiles, home: Home, policy: Policy) {
  const lastInLine = new Map<string, Promise<unknown>>();

  /** Changes to one file take turns, so each starts from what the one before it left. */
  async function inTurn(path: string, change: () => Promise<ToolResult>): Promise<ToolResult> {
    const turn = (lastInLine.get(path) ?? Promise.resolve()).then(change, change);
    lastInLine.set(path, turn);
    try {
      return await turn;
    } finally {
      if (lastInLine.get(path) === turn) lastInLine.delete(path);
    }
  }

  async function change(place: Place, rewrite: Rewrite, call: Call<ChangeIntent>, pass: Pass): Promise<ToolResult> {
    const { path, shown } = place;
    pass.refuseIfHopeless(path);
    // Whether an edit matches would tell what the file holds.
    if (existsSync(path)) pass.requireFile({ access: "read", path });
    const pause = slices();
    const before = await snapshot(place, call.signal, pass);
    if (before) {
      const version = seen.version(call.agent.id, path);
      if (version && version !== before.hash && version !== stampOf(before.stats)) throw stale(place);
      checkWritable(place, before.stats);
    }
    await pause();
    const { content, note = "" } = rewrite(before?.content, place);
    await pause();
    const after = hashOf(content);
    if (after === before?.hash) return done({ place, after, text: `${shown} already has this content.${note}` }, call);

    const detail = await describeChange(shown, before?.content, content);
    pass.requireFile({ access: "write", path, patch: detail.patch, cut: detail.cut });
    const text = `${before ? "Changed" : "Created"} ${shown} (+${detail.added} -${detail.removed}).${note}`;
    const contents = () => ({ before: before?.content, after: content, mode: before && Number(before.stats.mode) });
    const intent = { place, temporary: temporaryBeside(path), before: before?.hash, after, text, detail, contents };
    await call.begin(intent);
    const replacement = { path, temporary: intent.temporary, content, original: before?.stats };
    if (!(await pass.watching(() => replaceFile(replacement)))) throw stale(place);
    return done(intent, call);
  }

  function done({ place, after, text, detail }: Done, call: Call<ChangeIntent>): ToolResult {
    return { text, detail, commit: () => seen.remember(call.agent.id, place.path, after) };
  }

  return {
    /** A call that has to wait for a yes gives up its turn, and starts again from the file as it then is. */
    apply: (typed: string, call: Call<ChangeIntent>, rewrite: Rewrite): Promise<ToolResult> =>
      policy.within(call, "change", async (pass) => {
        const place = locate(typed, "write", call, home, pass);
        try {
          return await inTurn(place.path, () => change(place, rewrite, call, pass));
        } catch (error) {
          throw explain(error, place.shown);
        }
      }),

    async recover(_input: unknown, intent: ChangeIntent, call: Call<ChangeIntent>): Promise<ToolResult | undefined> {
      await rm(intent.temporary, { force: true });
      const now = (await snapshot(intent.place, call.signal, policy.sight(call.agent)))?.hash;
      if (now === intent.after) return done(intent, call);
      if (now === intent.before) return undefined;
      return {
        status: "error",
        text: `Parlor was interrupted during this change, and something else has changed ${intent.place.shown} since. Read it to see whether your change is there.`,
      };
    },
  };
}

type Done = Pick<ChangeIntent, "place" | "after" | "text"> & { detail?: ChangeDetail };

async function snapshot(place: Place, signal: AbortSignal, sight: Sight) {
  using file = openFile(place, sight);
  if (!file) return undefined;
  const content = await file.whole(MAX_CHANGED_FILE_BYTES, "Change it with bash.", signal);
  return { content, hash: hashOf(content), stats: file.stats };
}

/** A rename needs only the folder's permission, so the file's own is honoured here. */
function checkWritable({ path, shown }: Place, { mode }: BigIntStats) {
  if ((mode & 0o222n) === 0n) {
    throw new ParlorError("refused", `${shown} is read-only. If it is meant to change, run chmod u+w on it first.`);
  }
  accessSync(path, constants.W_OK);
}

function stale({ shown }: Place): ParlorError {
  return new ParlorError(
    "refused",
    `${shown} has changed since you last read it, so nothing was written. Read it again, then redo your change.`,
  );
}
