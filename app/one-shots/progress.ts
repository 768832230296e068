import { ParlorError } from "../contract/errors.ts";
import { admit, type Invocation } from "../engine/handles.ts";
import { EXCERPT_CHARS, headline } from "../scoops/report-text.ts";
import type { Desk } from "./desk.ts";

/** A scoop that reports in a loop must not bury its parent. */
const MAX_UNREAD_NOTES = 20;

/** A note wakes a parent only if the scoop's report would. */
export function tellParent(desk: Desk, by: Invocation, note: string): void {
  const { core, scoops, requests, waits, channels } = desk;
  const scoop = by.agent === null ? undefined : scoops.get(by.agent);
  if (!scoop) throw new ParlorError("refused", "Only a scoop has a parent. Name a handle from `agent list`.");
  if (note.trim() === "") throw new ParlorError("invalid", "The note is empty.");
  if (note.length > EXCERPT_CHARS.notify) {
    throw new ParlorError(
      "refused",
      `A note holds at most ${EXCERPT_CHARS.notify} characters. Keep the rest for your report.`,
    );
  }
  admit(core, by);
  const { id, parent, muted } = scoop;
  const source = `${id}/progress`;
  if (channels.notify.waiting(parent, source) >= MAX_UNREAD_NOTES) {
    throw new ParlorError(
      "refused",
      `${MAX_UNREAD_NOTES} of your notes are still unread. Keep the rest for your report.`,
    );
  }
  const isAsked = requests.open(id).some(({ asker, quiet }) => asker === parent && !quiet);
  channels.notify.raise({
    agent: parent,
    source,
    cause: by.cause,
    chain: by.chain,
    quiet: !isAsked || muted === 1 || waits.on(id).length > 0,
    title: `${scoop.name} reports progress`,
    line: headline(scoop, "progress"),
    shown: "",
    body: note,
  });
}
