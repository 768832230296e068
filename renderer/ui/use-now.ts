import { useEffect, useState } from "react";

const TICK_MS = 1000;

const watchers = new Set<(now: number) => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function tick(): void {
  const now = Date.now();
  for (const watcher of watchers) watcher(now);
}

/** All clocks on screen share one timer, so that they are drawn in one frame. It runs only while there are any. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (watchers.size === 0) timer = setInterval(tick, TICK_MS);
    watchers.add(setNow);
    return () => {
      watchers.delete(setNow);
      if (watchers.size === 0) clearInterval(timer);
    };
  }, []);
  return now;
}
