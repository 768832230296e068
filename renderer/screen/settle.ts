import { workUnderWay } from "../actions/busy.ts";

/** Past this, what is on screen is reported as it is. */
const MAX_WAIT_MS = 3000;
/** One in which React draws, and one in which its effects may start to load something. */
const QUIET_FRAMES = 2;

/** A hidden page draws no frames, and its timers are slowed. */
function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    if (!document.hidden) return void requestAnimationFrame(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Resolves once `isQuiet` has held for a few frames in a row, or has had long enough. */
export async function untilQuiet(isQuiet: () => boolean | Promise<boolean>): Promise<void> {
  const late = Promise.withResolvers<"late">();
  const timer = setTimeout(late.resolve, MAX_WAIT_MS, "late");
  for (let frames = 0; frames < QUIET_FRAMES; ) {
    const quiet = await Promise.race([late.promise, nextFrame().then(isQuiet)]);
    if (quiet === "late") break;
    frames = quiet ? frames + 1 : 0;
  }
  clearTimeout(timer);
}

/** Resolves once nothing on screen is loading. Streamed text does not count. */
export function settled(): Promise<void> {
  return untilQuiet(async () => (await Promise.allSettled(workUnderWay())).length === 0);
}
