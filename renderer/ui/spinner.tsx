import { LoaderCircle } from "lucide-react";
import type { AnimationEvent } from "react";

/** Each turn's end wakes the main thread for a frame. In step, many spinners share that frame. */
function fallIntoStep({ currentTarget }: AnimationEvent): void {
  for (const animation of currentTarget.getAnimations()) animation.startTime = 0;
}

export function Spinner() {
  return <LoaderCircle className="size-3.5 animate-spin" onAnimationStart={fallIntoStep} />;
}
