import * as z from "zod";
import { call, listOf, path, upTo, word } from "./call.ts";
import { THINKING_LEVELS } from "./choices.ts";
import {
  MAX_IMAGES,
  MAX_SCHEMA_CHARS,
  MAX_SYSTEM_PROMPT_CHARS,
  MAX_WAIT_MS,
  type OneShotEnding,
  type ScoopAnswer,
  type ScoopLine,
  type ScoopStatus,
  TRANSCRIPT_PLACES,
} from "./delegate.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import type { RoleList } from "./scoops.ts";

const flag = z.boolean().optional();
const amount = z.number().positive().optional();
const waitMs = z.number().nonnegative().max(MAX_WAIT_MS);

const order = {
  prompt: upTo(MAX_MESSAGE_CHARS, "A prompt"),
  images: z
    .array(z.strictObject({ name: path, base64: z.string() }))
    .max(MAX_IMAGES)
    .default([]),
  name: word.optional(),
  role: word.optional(),
  model: word.optional(),
  thinking: z.enum(THINKING_LEVELS).optional(),
  tools: z.union([z.literal("full"), listOf(word)]).optional(),
  folder: path,
  visiblePaths: listOf(path).optional(),
  alsoVisible: listOf(path).optional(),
  alsoWritable: listOf(path).optional(),
  allowedCommands: listOf(word).optional(),
  network: flag,
  noEscalate: flag,
  minimal: flag,
  systemPrompt: upTo(MAX_SYSTEM_PROMPT_CHARS, "A system prompt").optional(),
  budget: z.strictObject({ usd: amount, tokens: amount, turns: amount }).optional(),
};

/** The `agent` command. Agents' commands may make all of these, and each reaches only the caller's own scoops. */
export const delegateCalls = {
  /** Starts a one-shot, which is cancelled if this connection closes. `full` is the limit that the user may `queue` for. */
  "delegate.start": call({
    ...order,
    schema: upTo(MAX_SCHEMA_CHARS, "A schema").optional(),
    session: word.min(1).optional(),
    resume: word.optional(),
    transcript: z.enum(TRANSCRIPT_PLACES).default("temp"),
    queue: flag,
  }).returns<ScoopLine | { full: string }>(),
  /** The end of the one-shot that this connection started; null once it is detached. */
  "delegate.answer": call({ detachAfterMs: waitMs.optional() }).returns<OneShotEnding | null>(),
  "delegate.spawn": call(order).returns<ScoopLine>(),
  "delegate.list": call({}).returns<ScoopLine[]>(),
  "delegate.roles": call({}).returns<RoleList>(),
  "delegate.status": call({ handle: word }).returns<ScoopStatus>(),
  "delegate.rename": call({ handle: word, name: word }).returns<ScoopLine>(),
  /** The handle `parent` is whoever started the calling scoop. */
  "delegate.send": call({ handle: word, text: upTo(MAX_MESSAGE_CHARS, "A message"), followUp: flag }).returns(),
  "delegate.wait": call({ handles: listOf(word).min(1), timeoutMs: waitMs }).returns<ScoopAnswer[]>(),
  /** Returns at once; the cone gets the answers as one lick. */
  "delegate.notify": call({ handles: listOf(word).min(1), timeoutMs: waitMs.optional() }).returns(),
  /** Returns when it is quiet. */
  "delegate.stop": call({ handle: word }).returns(),
};
