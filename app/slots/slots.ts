import { ParlorError } from "../contract/errors.ts";
import type { Core } from "../engine/core.ts";
import { isBlobNamed } from "../store/blobs.ts";
import { openContent } from "./bytes.ts";
import { type Chunking, chunksOf } from "./chunks.ts";
import { type Grep, grepSlot } from "./grep.ts";
import { type Content, type Piece, partOf, type Slot, TRANSCRIPT } from "./slot.ts";
import { type KeptSlot, slotRows } from "./slot-rows.ts";
import { onlyLookedSince, writeTranscript } from "./transcript.ts";
import { openWriter, writeText } from "./writer.ts";

/** Enough to correct a name by. */
const MAX_NAMES_LISTED = 20;

export type Slots = ReturnType<typeof openSlots>;

/** Named text that an agent reaches by address, and that is sent to no model until it is fetched. */
export function openSlots(core: Pick<Core, "store" | "entries" | "agents" | "blobs" | "secrets" | "log">) {
  const { store, blobs, secrets, log } = core;
  const released = new Set<string>();
  const rows = slotRows(core, (blob) => released.add(blob));
  const transcribing = new Map<string, Promise<Slot>>();
  const transcribedTo = new Map<string, number | null>();
  /** Agents whose slots have not changed since `onceChanged` was last asked. */
  const noticed = new Set<string>();

  /** One that was used a moment ago is spared, and tried again the next time. */
  function discardReleased() {
    for (const blob of released) {
      blobs.discard(blob, isBlobNamed(store)).then(
        (settled) => settled && released.delete(blob),
        (error) => log("A slot's content could not be deleted.", error),
      );
    }
  }

  /** Call it in a transaction. The slot hides any older one of its name, until a rewind goes back past it. */
  function keep(agent: string, slot: KeptSlot): Slot {
    rows.insert(agent, slot);
    noticed.delete(agent);
    store.afterCommit(discardReleased);
    return { ...slot.content, name: slot.name, source: slot.source };
  }

  async function transcriptOf(agent: string): Promise<Slot> {
    const head = core.agents.get(agent)?.head ?? null;
    const written = transcribedTo.get(agent);
    const stored = written && onlyLookedSince(core, head, written) && rows.get(agent, TRANSCRIPT);
    if (stored) return stored;
    const content = await writeTranscript(core, head);
    const slot = await store.commit(() => keep(agent, { name: TRANSCRIPT, source: "this conversation", content }));
    transcribedTo.set(agent, head);
    return slot;
  }

  /** Calls that run together share one writing of it. */
  function sharedTranscriptOf(agent: string): Promise<Slot> {
    const writing = transcribing.get(agent) ?? transcriptOf(agent).finally(() => transcribing.delete(agent));
    transcribing.set(agent, writing);
    return writing;
  }

  return {
    /** Newest first, without the transcript. */
    list: rows.list,
    keep,
    writer: () => openWriter(core),

    /** The result is also its stat: `bytes`, `lines`, `members` and `source`. */
    async find(agent: string, name: string): Promise<Slot> {
      const slot = name === TRANSCRIPT ? await sharedTranscriptOf(agent) : rows.get(agent, name);
      if (slot) return slot;
      const names = rows.list(agent).map((one) => one.name);
      const listed = [...names.slice(0, MAX_NAMES_LISTED), TRANSCRIPT].join(", ");
      const more = names.length > MAX_NAMES_LISTED ? ", and more that env_digest lists" : "";
      const remedy = "Use one of these, or load a file with env_load.";
      throw new ParlorError("not-found", `There is no slot "${name}". The slots are: ${listed}${more}. ${remedy}`);
    },

    /** All of it is held in memory. Keys that became known after it was stored are masked too. */
    async read(content: Content, { start, end }: Pick<Piece, "start" | "end">): Promise<string> {
      await using file = await openContent(blobs, content);
      return secrets.mask((await file.read(start, end)).toString());
    },

    chunks: (slot: Slot, chunking: Chunking) => chunksOf(blobs, slot, chunking),

    async grep(slot: Slot, grep: Grep) {
      const found = await grepSlot(blobs, slot, grep);
      for (const match of found.matches) match.text = secrets.mask(match.text);
      return found;
    },

    /** Stores text, for `keep` to name. Content that nothing comes to name is collected. */
    async write(text: string): Promise<Content> {
      await using writer = openWriter(core);
      await writeText(writer, text);
      return await writer.finish();
    },

    /** Call it in a transaction. Makes a piece of a slot another agent's own slot, without copying. */
    give: (agent: string, name: string, slot: Slot, piece: Piece): Slot =>
      keep(agent, { name, source: `a part of ${slot.source}`, content: partOf(slot, piece) }),

    /** Calls `tell` if the agent has slots, once in a run and after each change to them. It is cheap otherwise. */
    async onceChanged(agent: string, tell: () => Promise<unknown>): Promise<void> {
      if (noticed.has(agent)) return;
      if (rows.list(agent).length > 0) await tell();
      noticed.add(agent);
    },

    onForked(agent: string): void {
      rows.inherit(agent);
      noticed.delete(agent);
    },

    onRunEnded(agent: string): void {
      noticed.delete(agent);
      transcribedTo.delete(agent);
    },
  };
}
