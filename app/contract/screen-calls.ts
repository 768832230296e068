import * as z from "zod";
import type { Agent } from "./agents.ts";
import { call, rowId, word } from "./call.ts";
import { isZone, ZONE_PAGES, type ZonePage } from "./zones.ts";

/** A sentence and a few short values. It goes into every later request. */
const MAX_PAGE_CHARS = 2000;

const declared = { name: z.string(), description: z.string() };
const lines = z.array(z.string());

const screen = z.object({
  page: z.string(),
  guidance: lines,
  sections: z.array(z.object({ anchor: z.string(), title: z.string(), level: z.int(), lines })),
  actions: z.array(z.object({ ...declared, input: z.unknown().optional() })),
  values: z.array(z.object({ ...declared, value: z.unknown() })),
  hasTerminal: z.boolean(),
});

export const screenCalls = {
  /** Says, just before `agent.send`, that the message with this `requestId` comes from a window, and what that shows. */
  "screen.offer": call({ requestId: word, page: z.string().max(MAX_PAGE_CHARS) }).returns(),
  /** As `agent.retry`, and the run may then use this window. */
  "screen.retry": call({ to: word }).returns(),
  /** Answers a `screen` event. */
  "screen.reply": call({
    id: rowId,
    screen: screen.optional(),
    text: z.string().optional(),
    error: z.string().optional(),
  }).returns(),
  /** Makes a call with the authority of the agent whose `screen` event is being answered, instead of the user's. */
  "screen.call": call({ id: rowId, name: word, input: z.unknown() }).returns<unknown>(),
  /** The agent of a page's side conversation, which is made if the cone has none there. */
  "zones.open": call({ cone: word, page: z.enum(Object.keys(ZONE_PAGES) as ZonePage[]) }).returns<Agent>(),
  /** Stops it, and deletes all that was said. */
  "zones.clear": call({ to: word.refine(isZone, "That is not a side conversation.") }).returns(),
};
