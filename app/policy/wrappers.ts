import { type Argument, checkSubscript, checkVariable, quote, uncheckable } from "./shell-words.ts";

/** What a command goes on to run. */
export type Wrapped = { command: Argument[] } | { script: string; isPosix?: boolean };

interface Syntax {
  /** Options that stand alone, and options that take a value. Any other could hide where the command starts. */
  flags?: string;
  valued?: string;
  /** Words between the options and the command. */
  operands?: number;
  /** `NAME=value` may come before the command. */
  assigns?: boolean;
}

/** Commands that run the rest of their line. */
const PREFIXES: Record<string, Syntax> = {
  builtin: {},
  busybox: {},
  command: { flags: "-p -v -V" },
  doas: { flags: "-n", valued: "-u" },
  env: { flags: "- -i -0 --ignore-environment --null", valued: "-u -C --unset --chdir", assigns: true },
  exec: { flags: "-c" },
  flock: { flags: "-s -x -n -o --shared --exclusive --nonblock", valued: "-w -E --timeout", operands: 1 },
  ionice: { flags: "-t", valued: "-c -n --class --classdata" },
  nice: { flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", valued: "-n --adjustment" },
  nohup: {},
  setsid: { flags: "-f -w --fork --wait" },
  stdbuf: { valued: "-i -o -e --input --output --error" },
  sudo: { flags: "-n -E -H --non-interactive", valued: "-u -g --user --group", assigns: true },
  taskset: { flags: "-c --cpu-list", operands: 1 },
  time: { flags: "-p -v -l -a --verbose", valued: "-f -o --format --output" },
  timeout: { flags: "-v --verbose --foreground --preserve-status", valued: "-k -s --kill-after --signal", operands: 1 },
};

const XARGS: Syntax = {
  flags: "-0 -r -t -x --null --no-run-if-empty --verbose --exit",
  valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
};
const SHELL: Syntax = { flags: "-c -e -f -u -v -x --noprofile --norc", valued: "-o" };
const FIND_ACTIONS = /^-(exec|execdir|ok|okdir)$/;
/** Each action is checked with all the words after it, so their number bounds the work. */
const MAX_FIND_ACTIONS = 16;

/** These can run shell code that is not in the command, or not in Bash's language. */
export const RUNS_SCRIPTS = new Set(
  "sh dash bash source . zsh fish ksh mksh csh tcsh pwsh su runuser watch parallel script chroot nsenter unshare strace".split(
    " ",
  ),
);

/** Builtins that take the names of variables. Every other word of theirs is an option or an option's value. */
const ASSIGNING: Record<string, Syntax> = {
  export: { flags: "-p -n" },
  readonly: { flags: "-p -a -A" },
  unset: { flags: "-v" },
  read: { flags: "-r -s -a", valued: "-d -n -N -p -t -u" },
  getopts: { operands: 1 },
  ...Object.fromEntries(["declare", "local", "typeset"].map((name) => [name, { flags: "-a -A -g -i -p -r -x" }])),
  ...Object.fromEntries(["mapfile", "readarray"].map((name) => [name, { flags: "-t", valued: "-d -n -O -s -u" }])),
};

/** Need no listing: they change only the shell itself, or only run something that is checked in its turn. */
export const HARMLESS = new Set([
  ...": [ break cd continue dirs echo exit false let popd printf pushd pwd return set shift test true type umask wait".split(
    " ",
  ),
  ..."bash builtin command dash env eval exec nice nohup sh stdbuf time timeout trap xargs".split(" "),
  ...Object.keys(ASSIGNING),
]);

const syntaxIn = (table: Record<string, Syntax>, name: string) =>
  Object.hasOwn(table, name) ? table[name] : undefined;

/** What this command runs in its turn, or `opaque` if that is not to be seen. Throws if its words are unclear. */
export function unwrap(name: string, args: Argument[]): Wrapped[] | "opaque" {
  const prefix = syntaxIn(PREFIXES, name);
  if (prefix) return afterPrefix(name, args, prefix);
  const assigning = syntaxIn(ASSIGNING, name);
  if (assigning) readOptions(name, args, assigning).rest.forEach(checkVariable);

  switch (name) {
    case "sh":
    case "dash":
    case "bash": {
      const { options, rest } = readOptions(name, args, SHELL);
      return options.has("-c") ? [{ script: scriptOf(rest.slice(0, 1)), isPosix: name !== "bash" }] : "opaque";
    }
    case "eval":
      return [{ script: scriptOf(args) }];
    case "trap": {
      const { rest } = readOptions(name, args, { flags: "- -p -l" });
      return rest.length > 1 ? [{ script: scriptOf(rest.slice(0, 1)) }] : [];
    }
    case "xargs":
      return afterXargs(args);
    case "find":
      return findActions(args);
    case "printf":
      if (args[0]?.value?.startsWith("-v"))
        readOptions(name, args.slice(0, 2), { valued: "-v" }).options.forEach(checkVariable);
      return [];
    case "let":
    case "test":
    case "[":
      for (const { value = "" } of args) checkSubscript(value);
      if (name === "let") args.forEach(checkVariable);
      return [];
    default:
      return RUNS_SCRIPTS.has(name) ? "opaque" : [];
  }
}

function afterPrefix(name: string, args: Argument[], syntax: Syntax): Wrapped[] {
  const { options, rest } = readOptions(name, args, syntax);
  if (name === "command" && (options.has("-v") || options.has("-V"))) return [];
  const isAssignment = ({ text, value, splits }: Argument) => !splits && (value?.includes("=") ?? /^"?\w+=/.test(text));
  const start = syntax.assigns ? rest.findIndex((word) => !isAssignment(word)) : 0;
  if (start < 0) return [];
  rest.slice(0, start).forEach(checkVariable);
  return [{ command: rest.slice(start) }];
}

function afterXargs(args: Argument[]): Wrapped[] {
  const { options, rest } = readOptions("xargs", args, XARGS);
  if (rest.length === 0) return [];
  const marker = options.get("-I");
  const command = marker ? rest.map(filledIn(scriptOf([marker]))) : rest;
  // With -I as well, since a later -n or -L cancels it.
  const appends = !marker || ["-n", "-L", "--max-args"].some((option) => options.has(option));
  return [{ command: appends ? [...command, { text: "the input of xargs", splits: true }] : command }];
}

function findActions(args: Argument[]): Wrapped[] {
  const loose = args.find(({ splits }) => splits);
  if (loose) throw uncheckable(`${quote(loose.text)} could add an -exec to find`, "Put it in quotes.");
  const last = args.findLastIndex(({ value }) => value === undefined || value === ";" || value === "+");
  let end = args.length;
  const actions: Wrapped[] = [];
  // Backwards, to know where each action ends. An unknown word may itself be -exec, if a command and an end follow.
  for (const [index, { value }] of [...args.entries()].reverse()) {
    if (value === ";" || (value === "+" && args[index - 1]?.value === "{}")) end = index;
    const mayBeAction = value === undefined && index + 1 < last && !/^[-(!)]/.test(args[index + 1]?.value ?? "");
    if (mayBeAction || FIND_ACTIONS.test(value ?? ""))
      actions.push({ command: args.slice(index + 1, end).map(filledIn("{}")) });
    if (actions.length > MAX_FIND_ACTIONS) throw uncheckable("find is given too many actions", "Split it up.");
  }
  return actions;
}

const filledIn = (marker: string) => (word: Argument) => (word.value?.includes(marker) ? { text: word.text } : word);

function scriptOf(words: Argument[]): string {
  const unknown = words.find(({ value }) => value === undefined);
  if (unknown) throw uncheckable(`${quote(unknown.text)} is only known when it runs`);
  return words.map(({ value }) => value).join(" ");
}

/** Reads options as getopt does, up to the first word that is not one. */
function readOptions(name: string, args: Argument[], { flags = "", valued = "", operands = 0 }: Syntax) {
  const options = new Map<string, Argument>();
  const among = (known: string, option: string) => known.split(" ").includes(option);
  let index = 0;
  for (let word = args[0]; word?.value?.startsWith("-"); word = args[index]) {
    const written = word.value;
    index++;
    if (written === "--") break;
    const isLong = written.startsWith("--") || written === "-";
    const names = isLong ? written.split("=", 1) : [...written.slice(1)].map((letter) => `-${letter}`);
    for (const [position, option] of names.entries()) {
      if (among(flags, option)) {
        options.set(option, word);
        continue;
      }
      if (!among(valued, option))
        throw uncheckable(`the option ${quote(option)} of ${name} is not understood`, "Leave it out.");
      const attached = written.slice(isLong ? option.length + 1 : position + 2);
      const isAttached = isLong ? written.includes("=") : attached !== "";
      options.set(option, (isAttached ? undefined : args[index++]) ?? { text: attached, value: attached });
      break;
    }
  }
  const loose = args.slice(0, index + operands).find(({ splits }) => splits);
  if (loose) throw uncheckable(`${quote(loose.text)} could be any number of words`, "Put it in quotes.");
  return { options, rest: args.slice(index + operands) };
}
