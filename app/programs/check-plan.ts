import { OPS, type Op } from "../contract/programs.ts";
import { listOf } from "../engine/loose-input.ts";
import { asksModel, EXAMPLE, type PlanStep } from "./plan.ts";
import { isBlank, readFields } from "./step-fields.ts";
import type { Kind } from "./value.ts";

/** No user could judge a longer plan on a card. */
const MAX_STEPS = 100;
const MAX_NAMES_LISTED = 20;
const NAME = /^[^,\p{C}]{1,60}$/u;

const ANY: Kind[] = ["input", "matches", "results", "text"];
const READS: Record<Op, Kind[]> = {
  chunk: ["input", "matches"],
  grep: ["input", "matches", "results"],
  select: ["input", "matches", "results"],
  map: ["input", "matches", "results"],
  reduce: ["matches", "results"],
  stat: ANY,
  peek: ANY,
  answer: ANY,
};
/** The rest give what they read. */
const GIVES: Partial<Record<Op, Kind>> = {
  grep: "matches",
  map: "results",
  reduce: "text",
  stat: "text",
  peek: "text",
};
const KIND_WORDS: Record<Kind, string> = {
  input: "unread input",
  matches: "matching lines",
  results: "the results of a map",
  text: "a finished text",
};

export interface CheckedPlan {
  /** Those that could be made out, by their number. With no problems that is all, and the last is `answer`. */
  steps: Map<number, PlanStep>;
  problems: string[];
}

export const aboutStep = (number: number, op: Op | undefined, problem: string) =>
  `Step ${number}${op ? ` (${op})` : ""}: ${problem}`;

/** Finds all that is wrong with a plan's names, order and types. One mistake is not blamed on the steps after it. */
export function checkPlan(written: unknown, slots: string[]): CheckedPlan {
  const list = listOf(written);
  const steps = new Map<number, PlanStep>();
  if (!list?.length || list.length > MAX_STEPS)
    return { steps, problems: [`Make "steps" a list of 1 to ${MAX_STEPS} steps, as in ${EXAMPLE}`] };

  const problems: string[] = [];
  /** The kind is unknown where a step was wrong. */
  const kinds = new Map<string, Kind | undefined>(slots.map((slot) => [slot, "input"]));
  const laterNames = list.map((step) => String(Object(step).name).trim());
  const choices = () => [...kinds.keys()].slice(-MAX_NAMES_LISTED).join(", ");
  let previous: string | undefined;

  for (const [index, raw] of list.entries()) {
    const { op: writtenOp, name: writtenName, from: writtenFrom, ...rest } = Object(raw);
    const op = OPS.find((one) => one === String(writtenOp).trim().toLowerCase());
    const problemsBefore = problems.length;
    const complain = (problem: string) => void problems.push(aboutStep(index + 1, op, problem));
    const name = isBlank(writtenName) ? unusedName(op ?? "step", kinds) : String(writtenName).trim();
    if (!op) complain(`make it an object whose "op" is one of ${OPS.join(", ")}.`);
    if (kinds.has(name)) complain(`"${name}" already names a slot or a step. Choose another "name".`);
    else if (!NAME.test(name)) complain('make "name" a word or two, without commas.');
    if (op === "answer" && index < list.length - 1) complain("it ends the program. Move it to the end.");

    const fallback = op === "answer" ? steps.get(index)?.name : undefined;
    const from = isBlank(writtenFrom) ? [fallback ?? previous ?? ""] : namesIn(writtenFrom, kinds);
    if (from.length > 1 && op !== "answer") complain('name one thing in "from". Use a step for each.');
    for (const source of from) {
      const kind = kinds.get(source);
      if (source === "") complain(`add "from", one of: ${choices()}.`);
      else if (!kinds.has(source) && laterNames.includes(source, index + 1))
        complain(`"${source}" comes later. Move that step before this one.`);
      else if (!kinds.has(source))
        complain(`"${source}" is no slot or earlier step. Use one of: ${choices()}; or env_load the file first.`);
      else if (op && kind && !READS[op].includes(kind)) complain(misread(op, source, kind));
    }

    const [first = "", ...more] = from;
    if (op) steps.set(index + 1, { op, name, from: [first, ...more], ...readFields(op, rest, complain) });
    const kind = op && (GIVES[op] ?? kinds.get(first));
    if (!kinds.has(name)) kinds.set(name, problems.length > problemsBefore ? undefined : kind);
    // A look at something does not take its place in the chain.
    previous = (op === "stat" || op === "peek") && problems.length === problemsBefore ? first : name;
  }
  if (problems.length === 0) problems.push(...closeWithAnswer(steps, unusedName("answer", kinds)));
  return { steps, problems };
}

/** Without an `answer`, all that no step reads is the answer. With one, nothing paid for may be left out of it. */
function closeWithAnswer(steps: Map<number, PlanStep>, name: string): string[] {
  const read = new Set([...steps.values()].flatMap(({ from }) => from));
  const unread = [...steps].filter(([, step]) => !read.has(step.name));
  if (steps.get(steps.size)?.op !== "answer") {
    const from = unread.map(([, step]) => step.name) as PlanStep["from"];
    steps.set(steps.size + 1, { op: "answer", name, from });
    return [];
  }
  return unread
    .filter(([, step]) => asksModel(step))
    .map(([number, { op, name }]) =>
      aboutStep(
        number,
        op,
        `nothing reads "${name}". Remove the step, or add it to the answer's "from", after a comma.`,
      ),
    );
}

function misread(op: Op, source: string, kind: Kind): string {
  const remedy = kind === "input" ? "Put a map before it." : `Set "from" to something else, or remove the step.`;
  const wanted = READS[op].map((one) => KIND_WORDS[one]).join(" or ");
  return `"${source}" is ${KIND_WORDS[kind]}, and ${op} reads ${wanted}. ${remedy}`;
}

function namesIn(written: unknown, known: Map<string, unknown>): string[] {
  const names = String(written).trim();
  return known.has(names) ? [names] : names.split(",").map((name) => name.trim());
}

function unusedName(stem: string, taken: Map<string, unknown>): string {
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}${number}`;
  return name;
}
