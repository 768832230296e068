export interface Skill {
  name: string;
  description: string;
  /** Of its SKILL.md. */
  path: string;
  source: "built-in" | "user" | "project";
  /** What to type after its name. */
  argumentHint?: string;
  /** Left out of the prompt: only the user starts it. */
  manual: boolean;
}

export interface SkillList {
  /** By name. */
  skills: Skill[];
  /** Each names a file and a cause. */
  problems: string[];
  /** Where they were looked for, the first to claim a name first. */
  folders: string[];
}
