/** A pause between words is shorter. */
const TYPING_PAUSE_MS = 1000;

let typedAt = Number.NEGATIVE_INFINITY;

function noteKey({ key, ctrlKey, metaKey, isComposing, timeStamp }: KeyboardEvent): void {
  if (key === "Enter") typedAt = Number.NEGATIVE_INFINITY;
  else if (isComposing || (key.length === 1 && !ctrlKey && !metaKey)) typedAt = timeStamp;
}

/** From the start: the rest of this folder loads at an agent's first step, too late to know of the keys before it. */
export function listenForTyping(): () => void {
  window.addEventListener("keydown", noteKey, true);
  return () => window.removeEventListener("keydown", noteKey, true);
}

export const hasPaused = () => performance.now() - typedAt > TYPING_PAUSE_MS;
