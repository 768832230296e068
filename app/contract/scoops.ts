import type { Activity } from "./agents.ts";

/** `stopped`: dropped, or a one-shot that has ended. `gone`: the turn that started it was rewound. */
export type ScoopState = "live" | "stopped" | "gone";
export type ReportStatus = "completed" | "failed" | "stopped";

/** What an agent has besides, when it is a scoop. */
export interface ScoopFacts {
  handle: string;
  cone: string;
  /** The agent that started it. For the user's own scoops, the cone. */
  parent: string;
  role: string | null;
  state: ScoopState;
  oneShot: boolean;
  muted: boolean;
  /** Its own folder, which holds its reports. */
  ownFolder: string;
}

/** Who sent a request, where it was not the user in this chat. `agent` is null for the user's own shell. */
export interface Sender {
  agent: string | null;
  name: string;
}

export interface RoleList {
  roles: { name: string; description: string; source: string }[];
  /** Role files that cannot be used, each with its cause. */
  problems: string[];
}

/** What a working scoop is at: its open call, or else its last one. Only the start of each text field comes along. */
export interface Doing extends Pick<Activity, "startedAt" | "waitsFor"> {
  retrying: boolean;
  call?: { name: string; input: Record<string, string>; done: boolean };
}
