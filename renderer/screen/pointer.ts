import { openDialogs } from "../actions/declarations.ts";
import { reducedMotion, useShowing } from "./preferences.ts";
import { scrollTo } from "./scroll.ts";

/** Long enough for the eye to follow, and short enough not to slow a batch much. As in screen.css. */
const TRAVEL_MS = 220;

interface Pointer {
  mark: HTMLElement;
  control: Element;
  /** Where the control was last seen. */
  box: DOMRect;
  life: AbortController;
  /** That of the agent which last moved it. It leaves when that ends. */
  turn?: AbortSignal;
}

let pointer: Pointer | undefined;

/** Draws it on its control, or not at all while that is scrolled away or covered. If that goes, it stays put. */
function place(): void {
  if (!pointer) return;
  const { mark, control } = pointer;
  if (control.isConnected) pointer.box = control.getBoundingClientRect();
  const ground = control.isConnected ? control : (openDialogs().at(-1) ?? document.getElementById("root"));
  const { left, top, width, height } = pointer.box;
  const [x, y] = [left + width / 2, top + height / 2];
  const isClear = ground?.contains(document.elementFromPoint(x, y));
  mark.style.visibility = isClear ? "visible" : "hidden";
  if (!isClear) return;
  // Resting, it steps off the control, so as not to hide what it has changed.
  const isResting = "resting" in mark.dataset;
  mark.style.translate = isResting ? `${left + width - 4}px ${top + height - 4}px` : `${x}px ${y}px`;
}

function appear(control: Element): Pointer {
  const mark = Object.assign(document.createElement("div"), { className: "agent-pointer", ariaHidden: "true" });
  const life = new AbortController();
  let frame = 0;
  const placeSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(place);
  };
  const changes = new MutationObserver(placeSoon);
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "class"] });
  for (const type of ["scroll", "resize", "animationend"])
    window.addEventListener(type, placeSoon, { capture: true, signal: life.signal });
  life.signal.addEventListener("abort", () => {
    changes.disconnect();
    mark.remove();
  });
  document.body.append(mark);
  return { mark, control, box: control.getBoundingClientRect(), life };
}

/** Resolves when it has arrived. */
export async function pointAt(control: Element, turn: AbortSignal): Promise<void> {
  if (!useShowing.getState().pointer || reducedMotion.matches || document.hidden) return removePointer();
  pointer ??= appear(control);
  pointer.control = control;
  if (pointer.turn !== turn) turn.addEventListener("abort", () => pointer?.turn === turn && removePointer());
  pointer.turn = turn;
  delete pointer.mark.dataset.resting;
  await scrollTo(control, "nearest");
  place();
  await new Promise((arrived) => setTimeout(arrived, TRAVEL_MS));
}

/** While the model thinks. */
export function restPointer(turn: AbortSignal): void {
  if (pointer?.turn === turn) pointer.mark.dataset.resting = "";
  place();
}

function removePointer(): void {
  pointer?.life.abort();
  pointer = undefined;
}
