/** Runs jobs one at a time, in the order given. One that fails fails only its own caller. */
export function takingTurns() {
  let last: Promise<unknown> = Promise.resolve();

  return {
    inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
      const done = last.then(job);
      // Keeps neither its result nor its error alive.
      last = done.then(ignore, ignore);
      return done;
    },

    /** Resolves when all that were given so far have ended. */
    settled: () => last,
  };
}

function ignore(): void {}
