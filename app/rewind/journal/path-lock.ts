import { overlap } from "./byte-path.ts";

/** Jobs on folders that overlap take turns, in order. Others do not wait for each other. */
export function pathLock() {
  const jobs = new Set<{ paths: string[]; done: Promise<unknown> }>();
  return {
    inTurn<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
      const earlier = [...jobs].flatMap((job) => (overlap(job.paths, paths) ? job.done : []));
      const done = Promise.allSettled(earlier)
        .then(work)
        .finally(() => jobs.delete(job));
      const job = { paths, done };
      jobs.add(job);
      return done;
    },

    async drained(): Promise<void> {
      while (jobs.size > 0) await Promise.allSettled([...jobs].map(({ done }) => done));
    },
  };
}
