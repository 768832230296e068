import * as z from "zod";
import { call, to } from "./call.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import { MAX_TOKEN_CHARS, type ReferenceOffer, type Snapshot } from "./references.ts";

const query = z.string().max(MAX_TOKEN_CHARS);

export const referenceCalls = {
  /** Files, folders, scoops and reports, the best match first. The empty query has the folder listed anew. */
  "references.named": call({ to, query }).returns<ReferenceOffer[]>(),
  /** Licks and messages of this conversation, the newest first. */
  "references.said": call({ to, query }).returns<ReferenceOffer[]>(),
  /** Masks and cuts a selection, so that no draft holds a key. */
  "references.quote": call({ text: z.string().max(MAX_MESSAGE_CHARS) }).returns<Snapshot>(),
};
