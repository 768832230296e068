import * as z from "zod";
import { THINKING_LEVELS, type ThinkingLevel } from "../contract/choices.ts";

const THINKING_SYNONYMS = new Map<string, ThinkingLevel>([
  ["false", "off"],
  ["none", "off"],
  ["true", "medium"],
  ["max", "xhigh"],
]);

const ROUNDS = "use a whole number from 1 up, such as 10";

const text = z.string("write it as text").trim();
const oneOf = <const Words extends readonly string[]>(words: Words) =>
  text.toLowerCase().pipe(z.enum(words, `use one of ${words.join(", ")}`));

function levelOf(word: string): ThinkingLevel | undefined {
  return THINKING_SYNONYMS.get(word) ?? THINKING_LEVELS.find((level) => level === word);
}

/** Items part at commas and spaces, except inside brackets: `Read, Bash(git diff:*, git log:*)`. */
const list = z
  .union([text, z.array(text)], "write it as a list, such as a, b, c")
  .transform((items) =>
    [items]
      .flat()
      .join(",")
      .replace(/\s(?=\()/g, ""),
  )
  .refine((items) => /^[^()]*(\([^()]*\)[^()]*)*$/.test(items), "its brackets do not pair up")
  .transform((items): string[] => items.match(/[^\s,;()]+(\([^()]*\))?/g) ?? []);

export const roleName = text
  .toLowerCase()
  .transform((name) => name.replace(/\s+/g, "-"))
  .pipe(z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, "use up to 64 letters, digits, dots and dashes"));

/** pi puts a thinking level after a colon, and Claude Code a window in brackets. `qwen3:8b` is neither. */
const model = text.transform((written): { name?: string; thinking?: ThinkingLevel } => {
  const [, before = "", suffix = ""] = /^(.*):(\w+)$/.exec(written) ?? [];
  const thinking = levelOf(suffix);
  const name = (thinking ? before : written).replace(/\[\w+\]$/, "");
  return { name: /^(inherit|default|)$/i.test(name) ? undefined : name, thinking };
});

/** What a role's frontmatter and its entry in `subagents.agentOverrides` can both say. */
export const roleFields = z
  .strictObject({
    description: text,
    systemPrompt: text,
    systemPromptMode: oneOf(["append", "replace"]),
    tools: list,
    disallowedTools: list,
    model,
    thinking: z.preprocess((word) => levelOf(String(word).trim().toLowerCase()) ?? word, oneOf(THINKING_LEVELS)),
    aliases: list.pipe(z.array(roleName)),
    writes: oneOf(["nothing", "own-folder", "cone-folder"]),
    keepRounds: z.coerce.number(ROUNDS).int(ROUNDS).min(1, ROUNDS),
    disabled: z.union([z.boolean(), z.stringbool()], "use true or false"),
  })
  .partial();

export type RoleFields = z.output<typeof roleFields>;
