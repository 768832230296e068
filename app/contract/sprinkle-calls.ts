import * as z from "zod";
import { call, rowId, upTo, word } from "./call.ts";
import { MAX_FAULT_CHARS, MAX_SENT_CHARS, MAX_STATE_CHARS, type Sprinkle } from "./sprinkles.ts";

/** The window makes these on a frame's behalf. A frame itself can make no call. */
export const sprinkleCalls = {
  "sprinkles.list": call({}).returns<Sprinkle[]>(),
  /** Makes an agent the owner, and accepts those who had changed it by that revision. */
  "sprinkles.assign": call({ name: word, revision: z.int(), to: word }).returns(),
  /** A sprinkle, or a dip in an agent's chat. Its ticket names the frame, until that is closed or the connection ends. */
  "sprinkles.open": call({
    page: z.union([z.strictObject({ name: word }), z.strictObject({ to: word, entry: rowId, html: z.string() })]),
  }).returns<{ ticket: string }>(),
  "sprinkles.close": call({ ticket: word }).returns(),
  /** `state` is JSON. */
  "sprinkles.keep": call({ ticket: word, state: upTo(MAX_STATE_CHARS, "State") }).returns(),
  "sprinkles.send": call({ ticket: word, text: upTo(MAX_SENT_CHARS, "What is sent") }).returns(),
  "sprinkles.ask": call({ ticket: word, text: upTo(MAX_SENT_CHARS, "A question") }).returns<string>(),
  /** Tells the owner of an error in the page, without waking it. */
  "sprinkles.fault": call({ ticket: word, text: upTo(MAX_FAULT_CHARS, "An error") }).returns(),
};
