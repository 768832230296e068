export const EXIT = { done: 0, failed: 1, usage: 2, stopped: 130 } as const;

/** Ends a command as stopped or interrupted. Any other error ends it as failed. */
export class Stopped extends Error {}

export const exitCodeOf = (error: unknown) => (error instanceof Stopped ? EXIT.stopped : EXIT.failed);
