import * as z from "zod";
import type { Agent } from "./agents.ts";
import { call, rowId, to, word } from "./call.ts";
import type { EntryPage } from "./events.ts";
import type { FileChanges, FileDiff, JournalUsage, Prompt, RewindPreview, Rewound } from "./rewind.ts";

const key = z.string().max(4096);
const version = z.string().max(128);
/** Back to before the turn that holds `entry`, or by a number of turns. With neither, it is the last turn. */
const howFar = { to, entry: rowId.optional(), turns: z.int().positive().optional() };

export const rewindCalls = {
  /** Changes nothing. */
  "rewind.preview": call(howFar).returns<RewindPreview>(),
  /** `take` and `leave` are the keys of files whose ticks differ from the preview's. Returns when all is on disk. */
  "rewind.apply": call({
    ...howFar,
    latest: rowId.optional(),
    /** The user has read the preview. Without this, what would need a confirmation is refused. */
    confirmed: z.boolean().optional(),
    keepFiles: z.boolean().default(false),
    take: z.array(key).default([]),
    leave: z.array(key).default([]),
  }).returns<Rewound>(),
  /** Takes back the last rewind, if there has been no turn since. `prompt` is what that rewind returned. */
  "rewind.undo": call({ to }).returns<Rewound>(),
  /** A page of the branch that the rewind with this notice dropped. */
  "rewind.dropped": call({ notice: rowId, from: rowId.optional() }).returns<EntryPage>(),
  /** Makes a cone whose conversation is this one's up to the turn that holds `entry`. No file changes. */
  "rewind.branch": call({ to, entry: rowId, name: word.optional() }).returns<{ cone: Agent; prompt: Prompt }>(),

  /** What the turn that holds `entry` did to files. */
  "review.files": call({ to, entry: rowId }).returns<FileChanges>(),
  /** Takes back what that turn did to one file. With `undo`, takes that back in turn. */
  "review.revert": call({ to, entry: rowId, key, undo: z.boolean().default(false) }).returns(),

  "journal.diff": call({ from: version, to: version }).returns<FileDiff>(),
  /** Collects first, if the journal is over its cap or has not been collected for a day. */
  "journal.usage": call({}).returns<JournalUsage>(),
};
