import type { Agent } from "../../app/contract/agents.ts";

const FLAVOURS = ["strawberry", "pistachio", "blueberry", "mango", "mint", "ube", "peach", "lemon"];

/** Follows the id, so numbered neighbours differ and an agent keeps its colour for life. */
export function flavourOf({ id }: Pick<Agent, "id">): string {
  const letters = [...id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  // No scoop is strawberry, which is the first cone's and the accent.
  const index = id.startsWith("scoop:") ? 1 + (letters % (FLAVOURS.length - 1)) : Number(/\d+$/.exec(id)?.[0] ?? 1) - 1;
  return `var(--color-${FLAVOURS.at(index % FLAVOURS.length)})`;
}
