import * as z from "zod";
import { call, to, word } from "./call.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import type { SkillList } from "./skills.ts";

export const skillCalls = {
  /** As the files are now, for that agent's folder. */
  "skills.list": call({ to }).returns<SkillList>(),
  /** The message that has an agent follow a skill. It sends nothing. `args` is what was typed after the name. */
  "skills.expand": call({ to, name: word, args: z.string().max(MAX_MESSAGE_CHARS).default("") }).returns<{
    text: string;
  }>(),
};
