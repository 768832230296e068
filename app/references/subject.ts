import { unmarked } from "../contract/notices.ts";
import type { ReferenceOffer } from "../contract/references.ts";
import { toolNamed } from "../engine/core.ts";
import type { View } from "./view.ts";

/** About one line of the menu. */
const GIST_CHARS = 80;

/** What a token names, now. */
export interface Subject {
  name: string;
  pointer: string;
  /** Masked. `cut` if there is more. */
  read(): Promise<{ text: string; cut?: boolean }>;
}

export interface Ranked {
  item: ReferenceOffer;
  score: number;
}

export const NO_POINTER = "It cannot be read again from here; ask the user if you need more.";

/** A scoop may have been given few tools, and must not be sent to one that it lacks. */
export function pointerBy({ core, agent }: View, tool: string, input: object, purpose: string): string {
  const has = toolNamed(core, agent, tool) !== undefined;
  return has ? `${purpose}: ${tool} ${JSON.stringify(input)}` : NO_POINTER;
}

export function gistOf({ core }: View, text: string): string {
  const start = core.secrets.mask(text).trimStart();
  const line = unmarked(start.slice(0, GIST_CHARS * 4))
    .replace(/\s+/g, " ")
    .trim();
  return line.length > GIST_CHARS ? `${line.slice(0, GIST_CHARS).replace(/\p{Cs}$/u, "")}…` : line;
}
