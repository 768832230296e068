import * as fc from "fast-check";
import { survive } from "./scenario.ts";
import { cutAtCommit, killAfter } from "./victim.ts";

/** A run that is resumed five times without progress is parked, by design. */
const KILLS_PER_RUN = 4;
/** Four lives of up to this long cover the whole scenario on an idle machine. */
const LONGEST_LIFE_MS = 700;

/** True if the scenario had that many commits. */
export async function survivesCut(nth: number, lost: boolean): Promise<boolean> {
  try {
    return (await survive((respond) => cutAtCommit(nth, lost, respond))) > 0;
  } catch (cause) {
    throw new Error(`The power was cut just ${lost ? "before" : "after"} commit ${nth}.`, { cause });
  }
}

/** Returns how many kills landed before the scenario ended. */
export async function survivesKills(seed: number): Promise<number> {
  const livesMs = await fc.sample(fc.noBias(fc.nat(LONGEST_LIFE_MS)), { seed, numRuns: KILLS_PER_RUN });
  try {
    return await survive((respond) => killAfter(livesMs, respond));
  } catch (cause) {
    throw new Error(`The host was killed after ${livesMs.join(", ")} ms (seed ${seed}).`, { cause });
  }
}

/** Cuts the power just before and just after each commit in turn. Returns how many commits there were. */
export async function cutEveryCommit(): Promise<number> {
  for (let nth = 1; ; nth++) {
    const reached = [await survivesCut(nth, true), await survivesCut(nth, false)];
    if (!reached.includes(true)) return nth - 1;
  }
}
