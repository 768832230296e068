export const TODO_STATUSES = ["pending", "in_progress", "completed"] as const;

/** The goal and the list are in every request, so they stay short. */
export const MAX_GOAL_CHARS = 2_000;
/** A note is one fact. Longer things belong in a file that a note names. */
export const MAX_NOTE_CHARS = 1_000;
/** A note with this tag is retrieved whatever the conversation is about. */
export const ALWAYS_TAG = "always";

export interface Todo {
  text: string;
  status: (typeof TODO_STATUSES)[number];
}

/** What an agent is working towards, and what is left to do. */
export interface Agenda {
  goal: string | null;
  todos: Todo[];
}

/** The whole agenda after a change. Being an entry, it rewinds with its branch. */
export interface AgendaBody extends Agenda {
  kind: "agenda";
  /** A sentence on what the user changed. An agent's change shows as its call. */
  notice?: string;
}

export interface NoteDraft {
  text: string;
  tags: string[];
  /** Null: for all cones. */
  cone: string | null;
}

export interface Memory extends NoteDraft {
  id: number;
  source: MemorySource;
  editedAt: number | null;
}

export interface MemorySource {
  at: number;
  /** Absent when the user wrote it. `name` is the agent's at the time, and the call is that `block` of that `entry`. */
  writer?: { agent: string; name: string; entry: number; block: number };
  /** The outside text that the writer had read, so that the user had to allow the note. */
  fedBy?: OutsideText;
}

export type OutsideText = "sprinkle" | "webhook" | "page" | "mcp";

/** A note that waits for the user's yes. No call is parked on it. */
export interface NoteReview {
  kind: "memory";
  summary: string;
  note: NoteDraft;
  source: MemorySource;
}
