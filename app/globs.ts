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

/** Tests paths against a glob, hidden files included. The test throws where it would otherwise freeze the host. */
export function globTest(glob: string): (path: string) => boolean {
  if (glob.length > MAX_PATH_CHARS)
    throw new ParlorError("invalid", `A glob holds at most ${MAX_PATH_CHARS} characters. Use a shorter one.`);
  const matches = picomatch(glob, { dot: true, posix: true, windows: sep === "\\" });
  const choices = glob.match(/\*+|[{+]/g)?.length ?? 0;
  if (choices <= MAX_UNTIMED_CHOICES && !glob.includes("(")) return (path) => matches(path);

  // Only a script's timeout can interrupt a regular expression.
  const script = new Script("matches(path)");
  const context = createContext({ matches });
  return (path) => {
    try {
      return script.runInContext(Object.assign(context, { path }), { timeout: MATCH_TIMEOUT_MS });
    } catch (error) {
      if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new ParlorError("refused", "The glob takes too long to match. Use one with fewer wildcards.");
    }
  };
}
