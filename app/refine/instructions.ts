import { ParlorError } from "../contract/errors.ts";
import { MAX_INSTRUCTIONS_CHARS } from "../contract/refine.ts";
import type { Core } from "../engine/core.ts";
import { withLineFeeds } from "../tools/encoding.ts";

export type Instructions = ReturnType<typeof standingInstructions>;

/** As they are kept: whole lines, or nothing. Throws if they are too long, or no text. */
export function asInstructions(typed: string): string {
  const text = withLineFeeds(typed.toWellFormed()).trim();
  if (text.includes("\0"))
    throw new ParlorError("invalid", "Standing instructions must be plain text. Save the file as UTF-8.");
  if (text.length > MAX_INSTRUCTIONS_CHARS)
    throw new ParlorError(
      "invalid",
      `Standing instructions hold at most ${MAX_INSTRUCTIONS_CHARS} characters, and these have ${text.length}. Move the detail to a skill.`,
    );
  return text && `${text}\n`;
}

/** A cone's own text in its system prompt. `onChange` is part of the transaction. */
export function standingInstructions({ store: { sql } }: Core, onChange: () => void) {
  return {
    of: (cone: string) =>
      sql<{ text: string }>("SELECT text FROM standing_instructions WHERE cone = ?").get(cone)?.text ?? "",

    set(cone: string, typed: string) {
      sql("REPLACE INTO standing_instructions VALUES (?, ?)").run(cone, asInstructions(typed));
      onChange();
    },
  };
}
