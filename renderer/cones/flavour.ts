import type { Agent } from "../../app/contract/agents.ts";

const FLAVOURS = ["strawberry", "pistachio", "blueberry", "mango", "mint", "ube", "peach", "lemon"];

/** Follows the number in the id, so neighbours differ and an agent keeps its colour for life. A scoop's letters count too. */
export function flavourOf({ id }: Pick<Agent, "id">): string {
  const letters = id.startsWith("scoop:") ? [...id.replace(/-\d+$/, "")] : [];
  const number = letters.reduce(
    (sum, letter) => sum + letter.charCodeAt(0),
    Number(/(?<=-)\d{1,9}$/.exec(id)?.[0] ?? 1),
  );
  return `var(--color-${FLAVOURS.at((number - 1) % FLAVOURS.length)})`;
}
