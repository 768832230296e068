import * as z from "zod";
import { UPLOAD_PIECE_BYTES } from "./attachment-limits.ts";
import { call, to, word } from "./call.ts";
import type { Attachment, Enclosure } from "./enclosures.ts";
import { MAX_SNAPSHOT_CHARS, MAX_TOKEN_CHARS } from "./references.ts";

/** Of all kinds together. Each kind states its own, lower limit. */
const MAX_ENCLOSURES = 200;

export const blob = z.string().regex(/^[0-9a-f]{64}$/);
const count = z.int().nonnegative();
const image = z.strictObject({ blob, mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]) });
const file = { name: word.min(1), blob, bytes: count };
const selected = z.strictObject({ text: z.string().max(MAX_SNAPSHOT_CHARS), cut: z.literal(true).optional() });

const enclosure = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("image"), ...file, width: count, height: count, scaled: image, thumbnail: image }),
  z.strictObject({
    kind: z.literal("pdf"),
    ...file,
    pages: count,
    extracted: z.strictObject({ blob, bytes: count }),
    lacksPages: z.literal(true).optional(),
  }),
  z.strictObject({ kind: z.literal("text"), ...file, pasted: z.literal(true).optional() }),
  z.strictObject({ kind: z.literal("file"), ...file }),
  z.strictObject({
    kind: z.literal("reference"),
    token: z.string().max(MAX_TOKEN_CHARS),
    selected: selected.optional(),
  }),
]) satisfies z.ZodType<Enclosure>;

export const enclosures = z.array(enclosure).max(MAX_ENCLOSURES).optional();

/** `upload` is the caller's own name for one file on its way, and `index` counts the pieces that came before. */
const place = { upload: word, name: file.name, index: count };
const base64 = z.string().max((UPLOAD_PIECE_BYTES / 3) * 4);

/** `upload` makes the first three of these. */
export const attachmentCalls = {
  "attachments.write": call({ ...place, base64 }).returns(),
  /** Returns what goes into a message's `enclosures`. */
  "attachments.finish": call(place).returns<Attachment>(),
  "attachments.cancel": call({ upload: word }).returns(),
  /** The next piece of a command's stdin. The whole goes with the message or the job that this connection then sends. */
  "attachments.pipe": call({ base64 }).returns(),
  /** The start of a stored text, decoded. */
  "attachments.text": call({ blob }).returns<{ text: string; isWhole: boolean }>(),
  /** What to tell someone who is about to send this agent an image; null if there is no need. */
  "attachments.warning": call({ to }).returns<string | null>(),
};
