import * as z from "zod";
import type { Agent } from "./agents.ts";
import { call, listOf, path, to, word } from "./call.ts";
import { THINKING_LEVELS } from "./choices.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import type { Doing, RoleList } from "./scoops.ts";

const paths = listOf(path).optional();

export const scoopCalls = {
  /** `to` is the cone. The prompt is the user's first message in the scoop's own chat. */
  "scoops.spawn": call({
    to,
    name: word,
    prompt: z.string().max(MAX_MESSAGE_CHARS).optional(),
    role: word.optional(),
    model: word.optional(),
    thinking: z.enum(THINKING_LEVELS).optional(),
    visiblePaths: paths,
    writablePaths: paths,
    network: z.boolean().optional(),
  }).returns<Agent>(),
  /** A cone's dropped scoops, newest first, a page at a time. The live ones are in the host's state. */
  "scoops.dropped": call({ to, skip: z.int().nonnegative().default(0) }).returns<{ scoops: Agent[]; more: boolean }>(),
  /** One scoop, live or dropped. */
  "scoops.get": call({ to: word }).returns<Agent>(),
  /** What each working scoop is doing. `doings` events follow. */
  "scoops.watch": call({}).returns<Record<string, Doing>>(),
  "scoops.roles": call({ to }).returns<RoleList>(),
  /** Its handle stays. */
  "scoops.rename": call({ to: word, name: word }).returns<Agent>(),
  /** Returns when it is quiet. One that owns an open sprinkle goes only if that is `confirmed`. */
  "scoops.drop": call({ to: word, confirmed: z.boolean().optional() }).returns<Agent>(),
};
