import type { Agent } from "../../app/contract/agents.ts";

const FLAVOURS = ["strawberry", "pistachio", "blueberry", "mango", "mint", "ube", "peach", "lemon"];

/** Follows the number in the id, so neighbours differ and an agent keeps its colour for life. */
export function flavourOf({ id }: Agent): string {
  const number = Number(/\d+$/.exec(id)?.[0] ?? 1);
  return `var(--color-${FLAVOURS.at((number - 1) % FLAVOURS.length)})`;
}
