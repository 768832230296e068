import type { Activity, Agent } from "./agents.ts";

const MAX_SLUG_CHARS = 48;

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
  /** While it is at rest: when its conversation last grew. A report from then on tells all of it. */
  restsSince?: number;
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

export function slugOf(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[a-z0-9]+/g)?.join("-") ?? "";
  return words.slice(0, MAX_SLUG_CHARS).replace(/-$/, "") || "scoop";
}

/** `#2` for the second scoop that was given a name, as its handle says. */
export function numberOf({ id, name }: Pick<Agent, "id" | "name">): string | undefined {
  const stem = `scoop:${slugOf(name)}-`;
  const rest = id.startsWith(stem) ? id.slice(stem.length) : "";
  return /^\d+$/.test(rest) ? `#${rest}` : undefined;
}

/** What a person is shown, wherever two agents of one name could meet. */
export function numberedName(agent: Pick<Agent, "id" | "name">): string {
  return [agent.name, numberOf(agent)].filter(Boolean).join(" ");
}
