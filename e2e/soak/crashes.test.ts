import * as fc from "fast-check";
import { expect, test } from "vitest";
import { survivesCut } from "./crashes.ts";

/** The scenario has about a hundred, and fewer when a busy machine lets agents share them. */
const SURE_COMMITS = 75;

const cuts = await fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: SURE_COMMITS }), fc.boolean())), {
  seed: Number(process.env.PARLOR_SEED ?? 7),
  numRuns: 4,
});

test.each(cuts)("a scenario that uses everything survives a power cut at commit %i (lost: %s)", async (nth, lost) => {
  expect(await survivesCut(nth, lost)).toBe(true);
});
