import { sep } from "node:path";
import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { ParlorError } from "./contract/errors.ts";
import { MAX_PATH_CHARS } from "./contract/limits.ts";
import { codeOf } from "./system-errors.ts";

/** Each wildcard or choice multiplies the ways that a name is tried. Up to this many, that stays quick. */
const MAX_UNTIMED_CHOICES = 4;
/** Nothing else runs during a match. Timing one costs far more than a plain match does, so only intricate globs pay. */
const MATCH_TIMEOUT_MS = 1_000;
/** An honest glob takes a few hundredths of this for a name, so it passes over any number of files. */
const FREE_MS_PER_NAME = 0.1;

type PathTest = (path: string) => boolean;

const tooSlow = () => new ParlorError("refused", "The glob takes too long to match. Use one with fewer wildcards.");

/** Tests paths against a glob, hidden files included. It throws where one name, or many, would freeze the host. */
export function globTest(glob: string): PathTest {
  if (glob.length > MAX_PATH_CHARS)
    throw new ParlorError("invalid", `A glob holds at most ${MAX_PATH_CHARS} characters. Use a shorter one.`);
  const matches = metered(picomatch(glob, { dot: true, posix: true, windows: sep === "\\" }));
  const choices = glob.match(/\*+|[{+]/g)?.length ?? 0;
  if (choices <= MAX_UNTIMED_CHOICES && !glob.includes("(")) return matches;

  // Only a script's timeout can interrupt a regular expression.
  const script = new Script("matches(path)");
  const context = createContext({ matches });
  return (path) => {
    try {
      return script.runInContext(Object.assign(context, { path }), { timeout: MATCH_TIMEOUT_MS });
    } catch (error) {
      throw codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlow() : error;
    }
  };
}

/** Slow names share one timeout, and quick ones earn it back, since a watch keeps its test for months. */
function metered(matches: PathTest): PathTest {
  let overMs = 0;
  return (path) => {
    const startedAt = performance.now();
    const matched = matches(path);
    overMs = Math.max(0, overMs + performance.now() - startedAt - FREE_MS_PER_NAME);
    if (overMs <= MATCH_TIMEOUT_MS) return matched;
    overMs = 0;
    throw tooSlow();
  };
}
