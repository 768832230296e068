import { findAgent } from "../cones/cones.ts";
import type { Entry } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { EntryPage } from "../contract/events.ts";
import type { Core } from "../engine/core.ts";
import { describeQueue } from "../engine/queue.ts";
import { describeReturned } from "../engine/returned.ts";
import { describeContext } from "../engine/window.ts";
import { exportPart } from "../export/export.ts";
import { agendaAt } from "../memory/agenda.ts";
import { type Link, shown } from "../store/entries.ts";
import { isOpen } from "../store/runs.ts";
import type { HandlersOf, Services } from "./handlers.ts";

/** A page fills a tall window with folded turns, and is still quick to read and send. */
const PAGE_ENTRIES = 200;
const PAGE_CHARS = 1_000_000;

export function chatHandlers({ core, memory }: Services): HandlersOf<"chat" | "blobs"> {
  return {
    "chat.open"({ to }, caller) {
      const agent = findAgent(core, to);
      const run = core.runs.get(agent.run);
      const activity = isOpen(run) ? core.activities.of(run).snapshot() : null;
      caller.subscribe(`chat ${agent.id}`, (send) => core.events.onChat(agent.id, send));
      return {
        ...pageFrom(core, agent.head),
        queue: describeQueue(core, agent.id),
        returned: describeReturned(core, agent.id),
        activity,
        context: describeContext(core, agent),
        compacting: memory.compactor.isWriting(agent.id),
        agenda: agendaAt(core, agent.head),
      };
    },

    "chat.close": ({ to }, caller) => caller.unsubscribe(`chat ${to}`),

    "chat.page"({ to, from }) {
      const { id, head } = findAgent(core, to);
      if (core.entries.ownerOf(from) !== id && core.entries.newestThrough(head, from) !== from) {
        throw new ParlorError("not-found", "That entry is not part of this conversation.");
      }
      return pageFrom(core, from);
    },

    "chat.after"({ to, entry }) {
      const { head } = findAgent(core, to);
      if (core.entries.newestThrough(head, entry) !== entry) {
        throw new ParlorError("not-found", "That entry is no longer part of this conversation.");
      }
      const { entries, last } = readPage(core, core.entries.walkForward(head, entry, PAGE_ENTRIES));
      return { entries, later: last && last.id !== head ? last.id : null };
    },

    "chat.export": ({ to, format, cursor }) => exportPart(core, findAgent(core, to), format, cursor),

    async "blobs.read"({ blob }) {
      const content = await core.blobs.read(blob).catch(() => {
        throw new ParlorError("not-found", "That file is no longer stored.");
      });
      return { base64: content.toString("base64") };
    },
  };
}

/** Goes no further back than the entry that follows `after`. */
export function pageFrom(core: Core, newest: number | null, after = 0): EntryPage {
  const { entries, last } = readPage(core, core.entries.walkBack(newest, { after, limit: PAGE_ENTRIES }));
  return { entries: entries.reverse(), earlier: last?.parent && last.parent > after ? last.parent : null };
}

/** Reads on until a page is full. `last` is how far it came. */
function readPage(core: Core, links: Link[]): { entries: Entry[]; last: Link | undefined } {
  const entries: Entry[] = [];
  let last: Link | undefined;
  let chars = 0;
  for (last of links) {
    const entry = shown(core.entries.get(last.id));
    if (!entry) continue;
    entries.push(entry);
    chars += JSON.stringify(entry).length;
    if (chars > PAGE_CHARS) break;
  }
  return { entries, last };
}
