import * as z from "zod";
import { call, rowId, to } from "./call.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import type { Refinement } from "./refine.ts";

const text = z.string().max(MAX_MESSAGE_CHARS);

export const refineCalls = {
  "instructions.read": call({ to }).returns<{ text: string }>(),
  /** Empty text clears them. With `was`, it is refused if they have changed since they were read. */
  "instructions.save": call({ to, text, was: text.optional() }).returns<{ text: string }>(),
  /** Newest first. */
  "refinements.list": call({ to }).returns<Refinement[]>(),
  "refinements.get": call({ id: rowId }).returns<Refinement>(),
  /** All of it or, on a conflict, none. */
  "refinements.rollBack": call({ id: rowId }).returns<Refinement>(),
};
