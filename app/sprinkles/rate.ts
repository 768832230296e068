import type { Clock } from "../clock.ts";
import { ParlorError } from "../contract/errors.ts";

/** A person can press a few buttons in a row. A page that makes many of one press is soon held to this pace. */
const BURST = 5;
const PACE_MS = 3000;

/** Returns a function that takes one of an owner's turns, or throws. All its pages share them, in every window. */
export function limitRate(clock: Clock): (owner: string) => void {
  const restedAt = new Map<string, number>();
  return (owner) => {
    const now = clock.now();
    for (const [id, at] of restedAt) if (at <= now || at > now + BURST * PACE_MS) restedAt.delete(id);
    const next = (restedAt.get(owner) ?? now) + PACE_MS;
    if (next > now + BURST * PACE_MS) throw new ParlorError("refused", "That was too fast. Try again in a moment.");
    restedAt.set(owner, next);
  };
}
