import { stripVTControlCharacters } from "node:util";
import type { Secrets } from "../secrets.ts";

/** A few hundred lines: enough for a stack trace and what led to it. */
const MAX_LOG_CHARS = 32_000;
const MAX_LAST_WORDS_CHARS = 400;
/** A shorter password cannot be told from ordinary text. */
const MIN_SECRET_CHARS = 6;

/** Masks a server's own secrets too, those that are too short or plain to be masked in everything. */
export function maskerOf(secrets: Secrets, own: Set<string>): (text: string) => string {
  const without = (text: string, secret: string) =>
    secret.length < MIN_SECRET_CHARS ? text : text.replaceAll(secret, "[masked]");
  return (text) => own.values().reduce(without, secrets.mask(text));
}

/** The end of what a server printed. It is only ever in memory. */
export function createServerLog(secrets: Secrets, mask: (text: string) => string, onChange: () => void) {
  let text = "";
  const add = (more: string) => {
    text = (text + more).slice(-MAX_LOG_CHARS);
    onChange();
  };
  const readable = (raw: string) => mask(stripVTControlCharacters(raw)).toWellFormed();
  return {
    read: () => readable(text),
    note: (sentence: string) => add(`[Parlor] ${sentence}\n`),

    /** For one process. */
    output() {
      let own = "";
      const sink = secrets.masking((more) => {
        own = (own + more).slice(-MAX_LOG_CHARS);
        add(more);
      });
      return { ...sink, lastWords: () => readable(own).trim().slice(-MAX_LAST_WORDS_CHARS).replace(/\s+/g, " ") };
    },
  };
}
