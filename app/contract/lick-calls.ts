import * as z from "zod";
import { call, path, to, word } from "./call.ts";
import type { LickList, LoggedEvent } from "./licks.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";

/** `brief`, or `cron:brief` where a watch or webhook has the same name. */
const name = word;
/** `isNew` refuses a name that is taken. What is left out stays as the file has it. */
const saved = {
  name: word,
  target: word.default("cone"),
  message: z.string().max(MAX_MESSAGE_CHARS).optional(),
  isNew: z.boolean().default(false),
};

export const lickCalls = {
  /** Returns once all that the files say is in force. */
  "licks.list": call({}).returns<LickList>(),
  "licks.saveSchedule": call({ ...saved, schedule: word }).returns(),
  "licks.saveWatch": call({
    ...saved,
    path,
    glob: word.optional(),
    debounce: z.number().optional(),
    removals: z.boolean().nullish(),
  }).returns(),
  /** A null `secret` removes it. */
  "licks.saveWebhook": call({ ...saved, secret: word.nullish() }).returns(),
  "licks.remove": call({ name }).returns(),
  "licks.pause": call({ name }).returns(),
  /** Also the user's yes to one that waits for it. Without a name: all that `licks.stopAll` paused. */
  "licks.resume": call({ name: name.optional() }).returns<{ resumed: string[] }>(),
  /** Ends the hold that a rewind put on an agent's licks. */
  "licks.endHold": call({ to }).returns(),
  "licks.fire": call({ name }).returns<{ id: string }>(),
  /** Returns when its processes are gone. */
  "licks.endCommand": call({ id: word }).returns(),
  /** Stop for one cone, or without `to` for all, that also stops scoops and background commands, and pauses licks. */
  "licks.stopAll": call({ to }).returns<{ withdrawn: string[]; paused: string[] }>(),
  /** Newest first. */
  "licks.log": call({ limit: z.int().positive().max(10_000).default(100) }).returns<LoggedEvent[]>(),
  "licks.replay": call({ id: word }).returns<{ id: string }>(),
};
