import { useEffect } from "react";

const unfinished = new Set<Promise<unknown>>();

/** Marks work that will change what is on screen, so that an agent's action is reported only after it. */
export function whileBusy<Work extends Promise<unknown>>(work: Work): Work {
  const done = () => unfinished.delete(work);
  unfinished.add(work);
  work.then(done, done);
  return work;
}

export function useBusyWhile(isBehind: boolean): void {
  useEffect(() => {
    if (!isBehind) return;
    const caughtUp = Promise.withResolvers<void>();
    whileBusy(caughtUp.promise);
    return caughtUp.resolve;
  }, [isBehind]);
}

export const workUnderWay = () => [...unfinished];
