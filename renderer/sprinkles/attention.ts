/** Within this of a key, with the pointer still, the user is typing and cannot have meant to enter a frame. */
const TYPING_MS = 1000;
/** How far apart focus and word of the press that caused it may arrive. */
const GRACE_MS = 300;
/** How long a browser counts a press as a gesture. */
const GESTURE_MS = 5000;
const MAX_THEFTS = 3;

let typedAt = -Infinity;
/** The last key, if it was a Tab that has yet to land anywhere. */
let tab: KeyboardEvent | undefined;
let lastFocused: EventTarget | null = document.activeElement;
const checks = new Set<() => void>();

/** Focus that goes from one frame straight to another raises no event here, so the frame that lost it says so. */
export function checkFocus(): void {
  for (const check of checks) check();
}

function noteKey(event: KeyboardEvent) {
  typedAt = performance.now();
  tab = event.key === "Tab" ? event : undefined;
}

addEventListener("keydown", noteKey, true);
addEventListener("focusin", ({ target }) => (tab = target instanceof HTMLIFrameElement ? tab : undefined), true);
for (const type of ["pointermove", "pointerover", "pointerout", "pointerdown"])
  addEventListener(type, () => (typedAt = -Infinity), true);
addEventListener("focusout", ({ target }) => (lastFocused = target), true);
// Not every browser has moved `activeElement` by the time of the event.
addEventListener("blur", () => setTimeout(checkFocus));

const since = (at: number) => performance.now() - at;

/**
 * Judges from outside a frame whether the user's attention is in it. No browser lets a page forbid a frame to take
 * focus, so focus that arrives with neither Tab nor a press is taken back.
 */
export function watchAttention(frame: HTMLIFrameElement, onThief: () => void) {
  let isAdmitted = false;
  let pressedAt = -Infinity;
  let thefts = 0;
  let doubt: number | undefined;

  const hasFocus = () => document.activeElement === frame;

  function admit() {
    clearTimeout(doubt);
    doubt = undefined;
    isAdmitted = true;
    thefts = 0;
  }

  function takeBack() {
    doubt = undefined;
    if (!hasFocus()) return;
    frame.blur();
    if (lastFocused instanceof HTMLElement) lastFocused.focus({ preventScroll: true });
    if (++thefts >= MAX_THEFTS) onThief();
  }

  function check() {
    if (!hasFocus()) isAdmitted = false;
    if (!hasFocus() || isAdmitted || doubt !== undefined) return;
    const isTabbed = tab && !tab.defaultPrevented && since(tab.timeStamp) < TYPING_MS;
    tab = undefined;
    if (isTabbed || since(pressedAt) < GRACE_MS) admit();
    else if (since(typedAt) < TYPING_MS) takeBack();
    else doubt = setTimeout(takeBack, GRACE_MS);
  }

  checks.add(check);
  addEventListener("focus", check, true);

  return {
    /** The browser also vouches for a key that fell into stolen focus, so the user must have gone there too. */
    isGesture: (message: MessageEvent & { userActivation?: UserActivation | null }) =>
      message.userActivation?.isActive === true && (isAdmitted || since(pressedAt) < GESTURE_MS),
    notePress(): void {
      pressedAt = performance.now();
      if (doubt !== undefined) admit();
    },
    stop(): void {
      clearTimeout(doubt);
      checks.delete(check);
      removeEventListener("focus", check, true);
    },
  };
}
