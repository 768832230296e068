import { ParlorError } from "../contract/errors.ts";
import { MAX_NAME_CHARS } from "../contract/limits.ts";
import type { Core } from "../engine/core.ts";

/** Names are equal whatever their case, and however an accent was typed. */
export const fold = (name: string) => name.trim().normalize().toLowerCase();

const refuse = (sentence: string) => new ParlorError("invalid", sentence);

export function checkNameText(typed: string, of: "cone" | "scoop"): string {
  const name = typed.toWellFormed().normalize().trim().replace(/\s+/g, " ");
  if (name === "") throw refuse(`A ${of} needs a name.`);
  if ([...name].length > MAX_NAME_CHARS) throw refuse(`A name holds at most ${MAX_NAME_CHARS} characters.`);
  if (/\p{Cc}/u.test(name)) throw refuse("A name cannot hold control characters.");
  return name;
}

export function checkName(core: Core, id: string, typed: string): string {
  const name = checkNameText(typed, "cone");
  const taken = core.agents.cones().find((other) => other.id !== id && fold(other.name) === fold(name));
  if (taken) throw refuse(`There is already ${taken.archived ? "an archived" : "a"} cone named "${taken.name}".`);
  if (fold(name) !== id && /^(cone(-\d+)?$|cone:|scoop:)/.test(fold(name))) {
    throw refuse(`"${name}" would be mistaken for another agent's id. Choose another name.`);
  }
  return name;
}
