import { basename, dirname } from "node:path";
import * as z from "zod";
import { roleName } from "../roles/fields.ts";
import { keysBySpelling, readFrontmatter } from "../roles/frontmatter.ts";

const fileSchema = z.object({
  name: roleName,
  description: z
    .string("say what the skill does, and when to use it")
    .transform((text) => text.trim().replace(/\s+/g, " ")),
  argumentHint: z.string("write it as text").optional(),
  disableModelInvocation: z.stringbool("use true or false").default(false),
});

/** The rest are ignored. So `allowed-tools` grants nothing. */
const KEYS = keysBySpelling(Object.keys(fileSchema.shape));

export type SkillFile = Awaited<ReturnType<typeof parseSkillFile>>;

/** Throws the line and the cause. */
export async function parseSkillFile(path: string, text: string) {
  const { values, body, check } = await readFrontmatter(text, "skill", KEYS);
  const { disableModelInvocation, ...fields } = check(fileSchema, { name: basename(dirname(path)), ...values });
  return { ...fields, manual: disableModelInvocation, path, body: body.trim() };
}
