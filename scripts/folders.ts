import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "..");

/** PARLOR_DIST gives a build a folder of its own, so that two test runs can share a checkout. */
export const DIST = resolve(process.env.PARLOR_DIST || join(ROOT, "dist"));

export const PARLOR_BIN = join(ROOT, "bin/parlor.cjs");
