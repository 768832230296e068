import { sep } from "node:path";
import { type Context, createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { ParlorError } from "./contract/errors.ts";
import { MAX_PATH_CHARS } from "./contract/limits.ts";
import { codeOf } from "./system-errors.ts";

/** Trying this many takes some tens of milliseconds. Timing a match costs far more than most do, so those go without. */
const MAX_UNTIMED_WAYS = 5_000_000;
/** Nothing else runs during a match. */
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
  const waysFor = countWays(glob);

  // Only a script's timeout can interrupt a regular expression.
  const script = new Script("matches(path)");
  let context: Context | undefined;
  return (path) => {
    if (waysFor(path) <= MAX_UNTIMED_WAYS) return matches(path);
    context ??= createContext({ matches });
    try {
      return script.runInContext(Object.assign(context, { path }), { timeout: MATCH_TIMEOUT_MS });
    } catch (error) {
      throw codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlow() : error;
    }
  };
}

/** At most how many ways a glob can be tried on a path. Each wildcard and each choice multiplies them. */
function countWays(glob: string): (path: string) => number {
  if (glob.includes("(")) return () => Infinity;
  const count = (pattern: RegExp) => glob.match(pattern)?.length ?? 0;
  const overFolders = count(/(?<=^|\/)\*\*(?=\/|$)/g);
  const overLetters = count(/\*+|\+/g) - overFolders;
  // Inside braces, `**` may cross folders letter by letter.
  const isByName = count(/\*\*/g) === overFolders;
  const choices = 2 ** count(/[,|]/g);
  return (path) => {
    const names = path.split(sep);
    const letters = isByName ? Math.max(...names.map(({ length }) => length)) : path.length;
    return choices * (names.length + 1) ** overFolders * (letters + 1) ** overLetters;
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
