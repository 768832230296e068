import { existsSync } from "node:fs";
import { pastLimits } from "../contract/attachment-limits.ts";
import type { Attachment, Sealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { Core } from "../engine/core.ts";
import { asContent, openingTag } from "../engine/enclosures.ts";
import { BYTES_PER_TOKEN, fairShare, IMAGE_TOKENS, PDF_PAGE_TOKENS } from "../engine/size.ts";
import { windowOf } from "../engine/window.ts";
import type { Home } from "../home.ts";
import { contentOfBlob, enclosedSlot, PREVIEW_BYTES } from "../slots/enclosed.ts";
import type { AgentRow } from "../store/agents.ts";
import { counted, headOf } from "../tools/text-size.ts";
import { copyFor } from "./copies.ts";
import { storedText } from "./stored-text.ts";

/** Of the window. Compaction keeps the newest round whole up to half, so the model gets to read what was attached. */
const WINDOW_SHARE = 0.4;
/** What one message's attachments may take of even the largest window. The agent reaches the rest through slots. */
const MAX_TOKENS = 100_000;
/** A document is sent again with each later request, and a request holds 32 MB. */
const MAX_DOCUMENT_BYTES = { each: 8 * 1024 ** 2, together: 16 * 1024 ** 2 };
/** Longer than any key, so that one which the cut would halve is seen whole, and masked. */
const OVERREAD_BYTES = 32 * 1024;

/** In tokens, for one message. */
export function roomForAttachments(core: Core, { model }: AgentRow): number {
  const { usable = Infinity, limit = Infinity } = model ? windowOf(core, model) : {};
  return Math.floor(Math.min(MAX_TOKENS, WINDOW_SHARE * Math.min(usable, limit)));
}

/** An image cannot be cut, and a message that overfills the window would be summarised before the model saw it. */
function roomBesideImages(core: Core, agent: AgentRow, images: number): number {
  const room = roomForAttachments(core, agent);
  const most = Math.max(1, Math.floor(room / IMAGE_TOKENS));
  if (images <= most) return Math.max(0, room - images * IMAGE_TOKENS);
  throw new ParlorError(
    "refused",
    `The window of ${agent.model} has room for ${counted(most, "image")} in a message. Send fewer at a time, or choose another model.`,
  );
}

/** Returns the function that seals each of one message's attachments. The long ones share the room equally. */
export function attachmentSealer(core: Core, home: Home, agent: AgentRow, attachments: Attachment[]) {
  const problem = pastLimits(attachments);
  if (problem) throw new ParlorError("refused", problem);
  const room = roomBesideImages(core, agent, attachments.filter(({ kind }) => kind === "image").length);
  const shareTokens = Math.min(room, fairShare(attachments.map(tokensWanted), room));
  let documentBytesLeft = MAX_DOCUMENT_BYTES.together;

  /** A stored text if its share holds it, and otherwise its beginning, ending with a line where it can. */
  async function excerpt(blob: string): Promise<{ text: string; isWhole: boolean }> {
    const bytes = Math.ceil(shareTokens * BYTES_PER_TOKEN);
    // UTF-16 with CRLF takes up to four bytes for one.
    const read = await storedText(core.blobs, blob, 4 * bytes + OVERREAD_BYTES);
    const all = core.secrets.mask(read.text);
    const isWhole = read.isWhole && Buffer.byteLength(all) <= bytes;
    return { text: isWhole ? all : headOf(all, { bytes: Math.min(bytes, PREVIEW_BYTES), lines: Infinity }), isWhole };
  }

  return async (attachment: Attachment): Promise<Sealed> => {
    const { name, blob, bytes } = attachment;
    if (!existsSync(core.blobs.pathOf(blob)))
      throw new ParlorError("not-found", `${name} is no longer stored. Remove it, and attach it again.`);
    const path = await copyFor(home, core.blobs, agent.id, attachment);
    const tag = (about: string, content?: string) => tagged({ name: core.secrets.mask(name), about, path }, content);

    if (attachment.kind === "file") return { ...attachment, reading: tag(`${formatBytes(bytes)}, not shown`) };
    if (attachment.kind === "image")
      return { ...attachment, reading: tag(`image, ${attachment.width}x${attachment.height}`) };

    const { text, isWhole } = await excerpt(textOf(attachment).blob);
    const nextLine = text.split("\n").length;
    const whole = isWhole ? undefined : await contentOfBlob(core, textOf(attachment).blob);
    const lacks = "lacksPages" in attachment ? "Some pages gave no text, and may be scans." : undefined;
    const slot = whole && enclosedSlot(core.secrets.mask(name), "attached", { ...whole, lacks });
    const onward = `The slot "${slot?.name}" has all of it, for env_grep and env_read. Or read the path with offset=${nextLine}.`;
    const content = slot ? `${text.trimEnd()}\n[Cut here. ${onward}]` : text;
    if (attachment.kind === "text") return { ...attachment, slot, reading: tag(formatBytes(bytes), content) };

    const about = `PDF, ${counted(attachment.pages, "page")}`;
    const goesWhole =
      bytes <= Math.min(MAX_DOCUMENT_BYTES.each, documentBytesLeft) &&
      attachment.pages * PDF_PAGE_TOKENS <= shareTokens;
    if (goesWhole) documentBytesLeft -= bytes;
    return {
      ...attachment,
      slot,
      reading: tag(`${about}, text only`, content),
      ...(goesWhole && { caption: tag(about) }),
    };
  };
}

function textOf(attachment: Attachment): { blob: string; bytes: number } {
  return attachment.kind === "pdf" ? attachment.extracted : attachment;
}

function tokensWanted(attachment: Attachment): number {
  if (attachment.kind === "image" || attachment.kind === "file") return 0;
  const asPages = attachment.kind === "pdf" ? attachment.pages * PDF_PAGE_TOKENS : 0;
  return Math.max(asPages, Math.ceil(textOf(attachment).bytes / BYTES_PER_TOKEN));
}

export function tagged(attributes: Record<string, string>, content: string | undefined): string {
  const opening = openingTag("attachment", attributes);
  return content === undefined ? `${opening}/>` : `${opening}>\n${asContent(content)}\n</attachment>`;
}
