import { reducedMotion } from "./preferences.ts";
import { untilQuiet } from "./settle.ts";

/** Resolves once the scroll has landed. `scrollend` would not do: it never comes if there was nothing to scroll. */
export async function scrollTo(element: Element, block: ScrollLogicalPosition): Promise<void> {
  const topNow = () => element.getBoundingClientRect().top;
  const from = topNow();
  const boxes = [...ancestors(element)].map((box) => ({ box, top: box.scrollTop }));
  element.scrollIntoView({ block, behavior: "instant" });
  const landing = topNow();
  if (landing === from || reducedMotion.matches || document.hidden) return;
  // Now that it is known where it lands, the same way again, slowly enough to follow.
  for (const { box, top } of boxes) box.scrollTop = top;
  element.scrollIntoView({ block, behavior: "smooth" });
  await untilQuiet(() => Math.abs(topNow() - landing) < 1);
}

function* ancestors(element: Element): Generator<Element> {
  for (let box = element.parentElement; box; box = box.parentElement) yield box;
}
