import { setImmediate as nextTick } from "node:timers/promises";
import type { ReplyBlock } from "../contract/entries.ts";
import type { Core } from "../engine/core.ts";
import { headingOf, verbatim } from "../memory/verbatim.ts";
import { isRecalled } from "../search/searchable.ts";
import { type Content, TRANSCRIPT } from "./slot.ts";
import { openWriter, writeText } from "./writer.ts";

/** The host breathes after this many. */
const ENTRIES_PER_SLICE = 250;

/** Such calls are left out, so that a search does not find itself. */
function looksBack(block: ReplyBlock): boolean {
  return block.type === "call" && Object(block.input).slot === TRANSCRIPT;
}

/** Whether a branch has only looked at its transcript since `written`. Then that one still serves, and its pages hold still. */
export function onlyLookedSince({ entries }: Pick<Core, "entries">, head: number | null, written: number): boolean {
  if (entries.newestThrough(head, written) !== written) return false;
  return entries.walkBack(head, { after: written }).every(({ id, kind }) => {
    const entry = entries.get(id);
    return kind === "context" || isRecalled(entry) || (entry.kind === "assistant" && entry.blocks.some(looksBack));
  });
}

/** A branch as text, compacted parts included. Every line begins with its address, so any match or piece says where it is. */
export async function writeTranscript(
  core: Pick<Core, "entries" | "blobs" | "secrets">,
  head: number | null,
): Promise<Content> {
  await using writer = openWriter(core);
  for (let after: number | undefined = 0; after !== undefined; await nextTick()) {
    const links = core.entries.walkForward(head, after, ENTRIES_PER_SLICE);
    for (const { id } of links) {
      const entry = core.entries.get(id);
      const own =
        entry.kind === "assistant" ? { ...entry, blocks: entry.blocks.filter((block) => !looksBack(block)) } : entry;
      const said = isRecalled(entry) ? undefined : verbatim(own);
      if (!said) continue;
      const label = `${headingOf(id, said.speaker)} `;
      await writeText(writer, `${label}${said.text.trimEnd().replaceAll("\n", `\n${label}`)}\n`);
    }
    after = links.at(-1)?.id;
  }
  return await writer.finish();
}
