import type { Message } from "./enclosures.ts";

/** Why the journal does not hold a file's content. */
export type Untracked = "ignored" | "large" | "room" | "unreadable" | "special" | "hidden" | "git";

/** Why a change may not be the dropped turns' own. */
export type Doubt = "shared" | "background" | "timing" | "moved-in" | "only-copy";

/** What some turns did to one path, and whether that can be taken back. */
export interface FileChange {
  /** Names it in calls. */
  key: string;
  /** For people: relative if it is inside the agent's folder. */
  path: string;
  kind: "file" | "link" | "folder";
  change: "created" | "deleted" | "changed" | "mode";
  /**
   * `clean` is restored unless it is unticked; `doubtful` and `mergeable` only if they are ticked.
   * `restored`: it is as it was before already.
   */
  status: "clean" | "doubtful" | "mergeable" | "conflict" | "untracked" | "restored";
  /** A sentence, for every status but `clean` and `restored`. */
  why?: string;
  /** For `journal.diff`. In a preview it is what the rewind would do; otherwise, what the turns did. */
  diff?: { from: string; to: string };
}

export interface FileChanges {
  /** By path, those that need a decision first. */
  files: FileChange[];
  /** How many more there are than are listed. They take their defaults. */
  more: number;
  /** Sentences on what the journal missed. */
  gaps: string[];
}

export interface FileDiff {
  /** Unified hunks without file headers. */
  patch: string;
  added: number;
  removed: number;
  /** Said where the hunks cannot: a binary file, a mode, a diff that was cut. */
  notes: string[];
}

/** What the user said in a turn. */
export type Prompt = Message;

export interface RewindPreview extends FileChanges {
  turns: number;
  /** The agent's newest turn. Pass it on, and the rewind is refused if there has been another since. */
  latest: number;
  prompt: Prompt;
  /** Sentences on what else will be undone: scoops, background commands. */
  also: string[];
  /** Sentences on what cannot be undone. */
  lasting: string[];
}

export interface Rewound {
  /** As the conversation shows it. */
  notice: string;
  prompt: Prompt;
  restored: string[];
  /** What was left alone without being asked to. */
  left: (Pick<FileChange, "path" | "status"> & { why: string })[];
  /** Sentences on what was not, and cannot be, undone. */
  caveats: string[];
}

/** On the notice of a rewind. */
export interface RewindMark {
  /** The newest entry of the dropped branch, and the one that it grew from. */
  head: number;
  base: number | null;
}

export interface JournalUsage {
  bytes: number;
  maxBytes: number;
  maxDays: number;
}
