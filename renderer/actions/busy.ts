const unfinished = new Set<Promise<unknown>>();

/** Marks work that will change what is on screen, so that an agent's action is reported only after it. */
export function whileBusy<Work extends Promise<unknown>>(work: Work): Work {
  const done = () => unfinished.delete(work);
  unfinished.add(work);
  work.then(done, done);
  return work;
}

export const workUnderWay = () => [...unfinished];
