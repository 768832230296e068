import { setImmediate as nextTick } from "node:timers/promises";
import type { Core } from "../engine/core.ts";
import { headingOf, verbatim } from "../memory/verbatim.ts";
import { isRecalled } from "../search/searchable.ts";
import type { Content } from "./slot.ts";
import { openWriter, writeText } from "./writer.ts";

/** The host breathes after this many. */
const ENTRIES_PER_SLICE = 250;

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
      const said = isRecalled(entry) ? undefined : verbatim(entry);
      if (!said) continue;
      const label = `${headingOf(id, said.speaker)} `;
      await writeText(writer, `${label}${said.text.trimEnd().replaceAll("\n", `\n${label}`)}\n`);
    }
    after = links.at(-1)?.id;
  }
  return await writer.finish();
}
