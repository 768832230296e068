import type { LucideIcon } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";

/** The part of the draft that a choice replaces, and what has been typed towards it. */
export interface Span {
  start: number;
  end: number;
  query: string;
}

export interface Completion {
  /** Unique in its group. */
  key: string;
  label: string;
  detail?: string;
  icon?: LucideIcon;
  /** Replaces the span. If a source still applies after it, as inside a folder, the menu stays open. */
  text: string;
  /** Enter also sends the draft. Tab only completes it. */
  sends?: boolean;
  /** Runs just before the text goes in. */
  onChosen?(): void;
}

export interface CompletionGroup {
  title: string;
  items: Completion[];
}

/** Sources that apply at one caret share the menu, in order. A slow one holds up no other. */
export interface CompletionSource {
  find(text: string, caret: number): Span | null;
  offer(query: string, agent: Agent): CompletionGroup[] | Promise<CompletionGroup[]>;
}
