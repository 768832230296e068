import { dirname } from "node:path";
import { abridged } from "../contract/wording.ts";
import type { SkillFile } from "./skill-file.ts";

/** Every request pays for the list, so descriptions share this much, and shorten as a collection grows. */
const DESCRIPTIONS_CHARS = 8_000;
/** The format's own limit. */
const MAX_DESCRIPTION_CHARS = 1_024;
const MAX_SHOWN = 100;
/** A pasted log is sent once, however often a skill names its arguments. */
const MAX_REPEATED_CHARS = 8_000;

export function describeSkills(skills: SkillFile[], folders: string[]): string | undefined {
  const shown = skills.slice(0, MAX_SHOWN);
  if (shown.length === 0) return undefined;
  const room = Math.min(MAX_DESCRIPTION_CHARS, Math.floor(DESCRIPTIONS_CHARS / shown.length));
  const lines = shown.map(({ name, path, description }) => `- ${name} (${path}): ${abridged(description, room)}`);
  if (skills.length > MAX_SHOWN) lines.push(`${skills.length - MAX_SHOWN} more are in ${folders.join(", ")}.`);
  return ["Skills. When one fits the task, read its file first. Paths in it start from its folder.", ...lines].join(
    "\n",
  );
}

/** What `/name args` says. The args take the place of `$ARGUMENTS`, or else follow. */
export function asMessage({ name, path, body }: SkillFile, args: string): string {
  const parts = body.split("$ARGUMENTS");
  const opening = `Follow the skill ${name}. Paths in it start from ${dirname(path)}.`;
  const fitsInPlace = parts.length > 1 && (parts.length - 2) * args.length <= MAX_REPEATED_CHARS;
  return [opening, ...(fitsInPlace ? [parts.join(args)] : [body, args])].filter(Boolean).join("\n\n");
}
