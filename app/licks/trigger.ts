import { type Pause, TRIGGER_NOUNS, type TriggerKind } from "../contract/licks.ts";
import type { Definition } from "./definitions.ts";
import type { LickEvent } from "./event.ts";

/** A definition with the agent that it wakes. */
export type Trigger<Kind extends TriggerKind = TriggerKind> = Extract<Definition, { kind: Kind }> & {
  id: number;
  agent: string;
  token: string;
  paused: Pause | null;
  /** The agents whose authority bounds it. */
  authors: string[];
  /** For a watch: its path, made absolute and real. */
  root: string;
};

export function ofKind<Kind extends TriggerKind>(triggers: Trigger[], kind: Kind): Trigger<Kind>[] {
  return triggers.filter((trigger): trigger is Trigger<Kind> => trigger.kind === kind);
}

const HAPPENED = { cron: "is due", fswatch: "saw changes", webhook: "was called" };

/** What every event of a trigger begins with. */
export function eventOf({ kind, name, agent, message }: Trigger): LickEvent {
  const noun = TRIGGER_NOUNS[kind];
  const title = `${noun.charAt(0).toUpperCase()}${noun.slice(1)} ${name}`;
  return { agent, source: name, title, line: message.trim() || `The ${noun} ${name} ${HAPPENED[kind]}.` };
}
