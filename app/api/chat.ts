import { findAgent } from "../cones/cones.ts";
import type { Entry } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { EntryPage } from "../contract/events.ts";
import type { Core } from "../engine/core.ts";
import { describeQueue } from "../engine/queue.ts";
import { describeContext } from "../engine/window.ts";
import { shown } from "../store/entries.ts";
import { isOpen } from "../store/runs.ts";
import { exportChat } from "./export.ts";
import type { HandlersOf, Services } from "./handlers.ts";

/** A page fills a tall window with folded turns, and is still quick to read and send. */
const PAGE_ENTRIES = 200;
const PAGE_CHARS = 1_000_000;

export function chatHandlers({ core, compactor }: Services): HandlersOf<"chat" | "blobs"> {
  return {
    "chat.open"({ to }, caller) {
      const agent = findAgent(core, to);
      const run = core.runs.get(agent.run);
      const activity = isOpen(run) ? core.activities.of(run).snapshot() : null;
      caller.subscribe(`chat ${agent.id}`, (send) => core.events.onChat(agent.id, send));
      return {
        ...pageFrom(core, agent.head),
        queue: describeQueue(core, agent.id),
        activity,
        context: describeContext(core, agent),
        compacting: compactor.isWriting(agent.id),
      };
    },

    "chat.close": ({ to }, caller) => caller.unsubscribe(`chat ${to}`),

    "chat.page"({ to, from }) {
      if (core.entries.ownerOf(from) !== findAgent(core, to).id) {
        throw new ParlorError("not-found", "That entry is not part of this conversation.");
      }
      return pageFrom(core, from);
    },

    "chat.export": ({ to, format }) => exportChat(core, findAgent(core, to), format),

    async "blobs.read"({ blob }) {
      const content = await core.blobs.read(blob).catch(() => {
        throw new ParlorError("not-found", "That file is no longer stored.");
      });
      return { base64: content.toString("base64") };
    },
  };
}

function pageFrom(core: Core, newest: number | null): EntryPage {
  const entries: Entry[] = [];
  let earlier: number | null = null;
  let chars = 0;
  for (const { id, parent } of core.entries.walkBack(newest, { limit: PAGE_ENTRIES })) {
    const entry = shown(core.entries.get(id));
    earlier = parent;
    if (!entry) continue;
    entries.push(entry);
    chars += JSON.stringify(entry).length;
    if (chars > PAGE_CHARS) break;
  }
  return { entries: entries.reverse(), earlier };
}
