import type { ImageRef } from "../contract/entries.ts";
import type { Core } from "../engine/core.ts";
import { imagesOf } from "../engine/enclosures.ts";
import type { ToolResult } from "../engine/tool.ts";
import { isRecalled } from "../search/searchable.ts";
import { countLines, headOf, type TextLimit } from "../tools/text-size.ts";
import { addressOf, headingOf, type Range, verbatim } from "./verbatim.ts";

/** More than a page can hold, unless they say next to nothing. */
const MAX_PAGE_ENTRIES = 1_000;
/** Room for an entry's heading. */
const HEADING = { bytes: 64, lines: 2 };

interface Asked {
  head: number | null;
  range: Range;
  /** Into the first entry: its characters, and after those its images. */
  offset: number;
  /** What a page may hold beside this many images. */
  room(images: number): TextLimit;
}

/** One page of a stretch of the branch. An entry is split only if no page holds it whole, and a page has one image. */
export function recallAddress(core: Core, { head, range, offset, room }: Asked): ToolResult {
  const links = core.entries.walkForward(head, range.from - 1, MAX_PAGE_ENTRIES).filter(({ id }) => id <= range.to);
  const parts: string[] = [];
  const page = (next?: { from: number; offset: number }, image?: ImageRef): ToolResult => {
    const input = next && { address: addressOf(next.from, range.to), offset: next.offset || undefined };
    const footer = input ? [`[More: recall ${JSON.stringify(input)}]`] : [];
    return { text: [...parts, ...footer].join("\n"), images: image && [image] };
  };

  for (const [index, { id }] of links.entries()) {
    const entry = core.entries.get(id);
    const said = verbatim(entry);
    // Within a stretch, an earlier recall would only say again what is elsewhere, and paging might never end.
    if (!said || (range.from < range.to && isRecalled(entry))) continue;
    const start = parts.length === 0 ? offset : 0;
    const images = imagesOf(entry);
    const imageIndex = Math.max(0, start - said.text.length);
    const image = images[imageIndex];
    const rest = said.text.slice(start);
    if (start > 0 && !rest && !image) {
      return {
        status: "error",
        text: `${addressOf(id)} ends before offset ${start}: it has ${said.text.length} characters.`,
      };
    }

    const shown = headOf(rest, roomLeft(room(image ? 1 : 0), parts));
    if (parts.length > 0 && (shown !== rest || image)) return page({ from: id, offset: 0 });
    parts.push(`${headingOf(id, said.speaker, start > 0 ? "continued" : undefined)}\n${shown}`);
    if (shown !== rest) return page({ from: id, offset: start + shown.length });
    if (imageIndex + 1 < images.length) return page({ from: id, offset: said.text.length + imageIndex + 1 }, image);
    if (image) return page(index + 1 < links.length ? { from: id + 1, offset: 0 } : undefined, image);
  }

  const last = links[MAX_PAGE_ENTRIES - 1]?.id ?? range.to;
  if (last < range.to) return page({ from: last + 1, offset: 0 });
  if (parts.length > 0) return page();
  return {
    status: "error",
    text: `Nothing was said at ${addressOf(range.from, range.to)} in this conversation. Try a query.`,
  };
}

/** What is left of a page for one more entry's text. */
export function roomLeft({ bytes, lines }: TextLimit, parts: string[]): TextLimit {
  const used = parts.join("\n");
  return {
    bytes: Math.max(0, bytes - HEADING.bytes - Buffer.byteLength(used)),
    lines: lines - HEADING.lines - countLines(used),
  };
}
