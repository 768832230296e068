/** A pause that is only there so that a person can follow. The demo's own test has no use for any. */
export const forWatching = (pause: number) => (process.env.PARLOR_DEMO_UNWATCHED ? 0 : pause);
