/** Where `navigate` can go. */
export const PAGES = ["chat", "licks", "usage", "settings", "shortcuts"] as const;
export type Page = (typeof PAGES)[number];

/** A heading, and the lines up to the next one. */
export interface Section {
  anchor: string;
  title: string;
  /** 1 to 6. The sections that follow at a deeper level are part of it. */
  level: number;
  lines: string[];
}

/** What a window shows. Nothing in it is cut short, so that the host can still recognise a key. */
export interface Screen {
  /** The titles of the open dialogs, or "Chat". */
  page: string;
  guidance: string[];
  sections: Section[];
  /** `input` is a JSON Schema. */
  actions: { name: string; description: string; input?: unknown }[];
  values: { name: string; description: string; value: unknown }[];
  hasTerminal: boolean;
}

/** What the host asks of a window for an agent. `look` is answered with a screen; the rest with text, if any. */
export type ScreenRequest =
  | { to: "look" }
  | { to: "read-terminal" }
  | { to: "act"; name: string; input?: unknown }
  | { to: "navigate"; page: Page; tab?: string }
  | { to: "go-back" }
  | { to: "highlight"; target: string; after?: string }
  /** The agent's turn has ended. */
  | { to: "let-go" };

/** Sent only to the window that the agent's run was started from. */
export interface ScreenEvent {
  type: "screen";
  id: number;
  agent: string;
  request: ScreenRequest;
}

export type ScreenReply = { screen?: Screen; text?: string; error?: string };
