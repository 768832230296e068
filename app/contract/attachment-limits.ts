import type { StoredFile } from "./enclosures.ts";

const MB = 1024 ** 2;
/** A long log or a data set, and still only seconds to take in. */
export const MAX_ATTACHMENT_BYTES = 256 * MB;
const MAX_ATTACHED_BYTES = 512 * MB;
/** Past 20 images in a request, providers want smaller ones. */
const MAX_ATTACHMENTS = 20;
/** One call's share of an upload: a millisecond or two for the host and the window. */
export const UPLOAD_PIECE_BYTES = 384 * 1024;
/** How much of a text the window is given, to show or to put back in the composer. */
export const MAX_SHOWN_TEXT_BYTES = 1_000_000;

const inMb = (bytes: number) => `${Math.ceil(bytes / MB)} MB`;

/** Why one message cannot hold these files; nothing, if it can. Clients ask before they upload, and the host again. */
export function pastLimits(files: readonly Pick<StoredFile, "name" | "bytes">[]): string | undefined {
  const large = files.find(({ bytes }) => bytes > MAX_ATTACHMENT_BYTES);
  if (large)
    return `${large.name} is too large: an attachment holds at most ${inMb(MAX_ATTACHMENT_BYTES)}. Name its path in your message instead.`;
  if (files.length > MAX_ATTACHMENTS)
    return `A message holds at most ${MAX_ATTACHMENTS} attachments. Send the rest in another.`;
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total > MAX_ATTACHED_BYTES)
    return `A message's attachments hold at most ${inMb(MAX_ATTACHED_BYTES)} together, and these come to ${inMb(total)}. Send some in another.`;
  return undefined;
}
