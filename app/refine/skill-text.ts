import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../contract/errors.ts";
import { parseSkillFile } from "../skills/skill-file.ts";

const FRONT_MATTER = /^\s*---[ \t]*\r?\n(?:.*\r?\n)*?(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
/** With the indented lines that carry it on. */
const DESCRIPTION = /^["']?description["']?[ \t]*:.*(?:(?:\r?\n)+[ \t].*)*/im;

interface Revision {
  description: string | undefined;
  revise(body: string): string;
}

/**
 * A skill's file with another body or description. A model's words never reach the rest of the front matter, which is
 * where other programs look for tools to allow and hooks to run.
 */
export async function reviseSkill(path: string, name: string, text: string | null, { description, revise }: Revision) {
  if (text === null && !description)
    throw new Error("A new skill needs a description: what it does, and when to use it.");
  const was = text ?? `---\nname: ${name}\ndescription: new\n---\n`;
  const before = await parseSkillFile(path, was).catch((error) => {
    throw new Error(`${path} is broken (${messageOf(error)}), and only the user can mend it.`);
  });
  const head = FRONT_MATTER.exec(was)?.[0];
  if (!head) throw new Error(`The front matter of ${path} cannot be told from its body.`);

  const line = description?.trim().replace(/\s+/g, " ");
  const described = line ? head.replace(DESCRIPTION, () => `description: ${JSON.stringify(line)}`) : head;
  const body = revise(was.slice(head.length));
  const revised = `${described}${head.endsWith("\n") || !body ? "" : "\n"}${body}`;

  const after = await parseSkillFile(path, revised);
  if (!after.body) throw new Error("That would leave the skill empty. Only the user can delete one.");
  if (!isDeepStrictEqual(after, { ...before, description: line || before.description, body: after.body }))
    throw new Error(`The description of ${path} is written in a way that only the user can change.`);
  return revised;
}
