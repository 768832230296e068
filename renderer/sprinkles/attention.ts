/** Within this of a key, with the pointer still, the user is typing and cannot have meant to enter a frame. */
const TYPING_MS = 1000;
/** How long focus may take to arrive after Tab, and word of a press after focus. */
const GRACE_MS = 300;
/** How long a browser counts a key as a gesture. */
const GESTURE_MS = 5000;
const MAX_THEFTS = 3;

let lastKey = { at: -Infinity, isTab: false };
let lastFocused: EventTarget | null = document.activeElement;
const checks = new Set<() => void>();

/** Focus that goes from one frame straight to another raises no event here, so the frame that lost it says so. */
export function checkFocus(): void {
  for (const check of checks) check();
}

addEventListener("keydown", ({ key }) => (lastKey = { at: performance.now(), isTab: key === "Tab" }), true);
for (const type of ["pointermove", "pointerover", "pointerout", "pointerdown"])
  addEventListener(type, () => (lastKey = { ...lastKey, at: lastKey.isTab ? lastKey.at : -Infinity }), true);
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
  let caughtKeysAt = -Infinity;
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
    const isKeyed = since(lastKey.at) < TYPING_MS;
    if (isKeyed && !lastKey.isTab) {
      // A key may have landed in the frame meanwhile, and the browser would vouch for it.
      caughtKeysAt = performance.now();
      takeBack();
    } else if (isKeyed || since(pressedAt) < GRACE_MS) admit();
    else doubt = setTimeout(takeBack, GRACE_MS);
  }

  /** Chromium says on each message whether its frame was acted in. Elsewhere only the whole window's state is known. */
  function isGesture(message: MessageEvent & { userActivation?: UserActivation | null }): boolean {
    if (since(caughtKeysAt) < GESTURE_MS) return false;
    if ("userActivation" in MessageEvent.prototype) return message.userActivation?.isActive === true;
    return navigator.userActivation.isActive && hasFocus() && (lastKey.isTab || since(lastKey.at) > GESTURE_MS);
  }

  checks.add(check);
  addEventListener("focus", check, true);

  return {
    isGesture,
    notePress(message: MessageEvent): void {
      if (!isGesture(message)) return;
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
