import { sameName } from "./act.ts";
import { outlineOf, type View } from "./look.ts";
import type { Mark } from "./outline.ts";
import { useShowing } from "./preferences.ts";
import { scrollTo } from "./scroll.ts";

/** Enough to choose from, in a refusal that stays short. */
const MAX_NAMES = 80;

let ringed: Element | undefined;

function clearRing(): void {
  ringed?.removeAttribute("data-ringed");
  ringed = undefined;
  document.body.removeAttribute("data-ringing");
}

// It stays until the user has acted on it, however long they were away.
for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, clearRing, true);

function indexIn(marks: Mark[], wanted: string): number {
  const index = marks.findIndex(({ names }) => names.some((name) => sameName(name, wanted.replace(/^#/, ""))));
  if (index >= 0) return index;
  const names = [...new Set(marks.map(({ names }) => names[0]))].slice(0, MAX_NAMES);
  throw new Error(`Nothing on screen is named "${wanted}". There are: ${names.join(", ")}.`);
}

export async function highlight(view: View, target: string, after?: string): Promise<string> {
  if (!useShowing.getState().ring) throw new Error("The user has switched highlighting off. Say where it is instead.");
  const { marks } = outlineOf(view);
  const controls = view.declared.filter(({ element }) => element !== document.body);
  const candidates = after
    ? marks.slice(indexIn(marks, after))
    : [...marks, ...controls.map(({ name, element }) => ({ names: [name], element }))];
  const element = candidates[indexIn(candidates, target)]?.element;
  clearRing();
  if (element) await scrollTo(element, "center");
  if (!element?.isConnected) throw new Error("It has just left the screen.");
  ringed = element;
  element.setAttribute("data-ringed", "");
  document.body.setAttribute("data-ringing", "");
  return `Ringed ${target}.`;
}
