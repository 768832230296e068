import { ParlorError } from "../contract/errors.ts";
import { type Argument, quote, uncheckable } from "./shell-words.ts";
import { HARMLESS, RUNS_SCRIPTS, unwrap } from "./wrappers.ts";

/** Far longer than any command that a model writes, and parsed without a noticeable pause. */
const MAX_COMMAND_CHARS = 256 * 1024;
/** Wrappers within wrappers. */
const MAX_DEPTH = 16;
/** A refusal names this many commands. */
const MAX_NAMED = 8;
/** Commands in one call, which bounds the work where wrappers multiply them. */
const MAX_COMMANDS = 10_000;

/** `/usr/bin/git` is `git`. Anywhere else, a program of that name could be anything. */
const programOf = (word: string) => word.replace(/^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/, "");

/** An entry is the first words of a command. `git:*` and `git *` are other ways to write `git`, and `*` has none. */
function wordsOf(entry: string): string[] {
  const [name = "", ...rest] = entry.trim().split(/\s+/);
  const words = [programOf(name), ...rest].join(" ").replace(/(^|[: ])\*$/, "");
  return name === "*" && rest.length === 0 ? [] : words.split(" ");
}

const startsWith = (command: (string | undefined)[], entry: string[]) =>
  entry.every((word, at) => command[at] === word);

/**
 * Throws a sentence for the model unless every command that `command` could run is allowed. This is a guard rail:
 * an allowed program may itself run others, and only the sandbox confines those.
 */
export async function checkCommands(command: string, allowed: string[]): Promise<void> {
  const entries = allowed.map(wordsOf);
  if (entries.some((entry) => entry.length === 0)) return;
  if (command.length > MAX_COMMAND_CHARS)
    throw uncheckable(`it is over ${MAX_COMMAND_CHARS} characters long`, "Split it up.");
  const { commandsIn } = await import("./shell-script.ts");
  const refused = new Set<string>();
  const functions = new Set<string>();
  const removed: (string | undefined)[] = [];
  let checked = 0;

  function checkScript(script: string, isPosix: boolean, depth: number): void {
    const found = commandsIn(script, isPosix);
    for (const name of found.functions) functions.add(name);
    for (const words of found.commands) checkCommand(words, isPosix, depth);
  }

  function checkCommand([first, ...args]: Argument[], isPosix: boolean, depth: number): void {
    if (!first) return;
    if (depth > MAX_DEPTH || ++checked > MAX_COMMANDS) throw uncheckable("it is too intricate", "Split it up.");
    if (first.value === undefined) throw uncheckable(`${quote(first.text)} could be any command`);
    const name = programOf(first.value);
    const words = [name, ...args.map(({ value }) => value)];
    const matches = entries.filter((entry) => startsWith(words, entry));
    if (matches.length === 0 && !HARMLESS.has(name)) {
      const hasSubcommands = args[0] && entries.some((entry) => entry[0] === name);
      return void refused.add(hasSubcommands ? `${name} ${args[0]?.text}` : name);
    }
    if (name === "unset") for (const { value } of args) removed.push(value);

    const wrapped = unwrap(name, args);
    if (wrapped === "opaque") {
      if (matches.some(namesAScript)) return;
      throw uncheckable(`${quote(name)} would run commands that are not written here`);
    }
    for (const inner of wrapped) {
      if ("script" in inner) checkScript(inner.script, inner.isPosix ?? isPosix, depth + 1);
      else checkCommand(inner.command, isPosix, depth + 1);
    }
  }

  try {
    checkScript(command, false, 0);
  } catch (error) {
    throw error instanceof RangeError ? uncheckable("it is nested too deeply") : error;
  }
  // Once its function is gone, a name runs the program.
  for (const name of removed)
    if (name && functions.has(name)) throw uncheckable(`it removes the function ${quote(name)}`);
  if (refused.size === 0) return;
  const names = [...refused].slice(0, MAX_NAMED).map(quote).join(", ");
  const rest = allowed.length > 0 ? `You may run ${allowed.join(", ")}, and` : "You may run only";
  throw new ParlorError(
    "refused",
    `${names} ${refused.size === 1 ? "is" : "are"} not among your allowed commands, so nothing was run. ${rest} shell builtins such as cd and echo. Use those, or say in your report what you need.`,
  );
}

/** `bash scripts/test.sh` vouches for that script. `bash` alone does not vouch for every script. */
const namesAScript = (entry: string[]) => entry.length > 1;

/** True if `child` allows nothing that `parent` does not. */
export function narrows(child: string[], parent: string[]): boolean {
  const wider = parent.map(wordsOf);
  return child.map(wordsOf).every((entry) => {
    const [name = ""] = entry;
    const vouches = namesAScript(entry) && RUNS_SCRIPTS.has(name);
    if (HARMLESS.has(name) && !vouches) return true;
    return wider.some((outer) => startsWith(entry, outer) && (!vouches || outer.length !== 1));
  });
}
