import { call, to } from "./call.ts";
import type { SkillList } from "./skills.ts";

export const skillCalls = {
  /** As the files are now, for that agent's folder. */
  "skills.list": call({ to }).returns<SkillList>(),
};
