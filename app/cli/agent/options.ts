import { type Command, InvalidArgumentError, Option } from "commander";
import { THINKING_LEVELS, type ThinkingLevel } from "../../contract/choices.ts";
import { MAX_WAIT_MS } from "../../contract/delegate.ts";
import { countUpTo } from "../options.ts";

const parseCount = countUpTo(Number.MAX_SAFE_INTEGER, "Give a whole number above 0.");

export const EFFORTS = { low: "low", medium: "medium", high: "high", max: "xhigh" } as const;

export interface OrderOptions {
  async?: true;
  prompt?: string;
  file?: string;
  name?: string;
  agent?: string;
  model?: string;
  thinking?: ThinkingLevel | "max";
  effort?: keyof typeof EFFORTS;
  tools?: string[];
  readOnly?: string[];
  writable?: string[];
  network?: true;
  systemPrompt?: string;
  systemPromptFile?: string;
  image?: string[];
  escalate: boolean;
  minimal?: true;
  maxUsd?: number;
  maxTurns?: number;
  maxTokens?: number;
  schema?: string;
  schemaB64?: string;
  session?: string;
  resume?: string;
  persistSession?: boolean;
  backgroundAfter?: number;
  usage?: true;
}

export function addOrderOptions(command: Command): void {
  command
    .option("-p, --prompt <text>", "the job")
    .option("--file <file>", "read the job from a file")
    .option("--name <name>", "its name, from which its handle is made")
    .option("--agent <role>", "a role from `agent list --agents`")
    .option("--model <model>", "an id or a family name (default: the role's, or the caller's)")
    .addOption(new Option("--thinking <level>", "how hard it thinks").choices([...THINKING_LEVELS, "max"]))
    .addOption(new Option("--effort <level>", "the same").choices(Object.keys(EFFORTS)).conflicts("thinking"))
    .option("--tools <names>", "a,b; auto (the role's); full; or output (none, only the answer)", parseList)
    .option("--read-only <paths>", "what it may read, instead of the cone's folder and this one", parseList)
    .option("--writable <paths>", "what it may write besides its own folder", parseList)
    .option("--network", "let its commands use the network")
    .option("--system-prompt <text>", "replaces the standing instructions")
    .addOption(new Option("--system-prompt-file <file>", "the same, from a file").conflicts("systemPrompt"))
    .option("--image <file>", "show it an image; may be repeated", (file, earlier: string[] = []) => [...earlier, file])
    .option("--no-escalate", "deny what lies beyond its limits, rather than ask")
    .option("--minimal", "no skills, memories or project notes")
    .option("--max-usd <amount>", "fail rather than spend more", parseAmount)
    .option("--max-turns <count>", "fail rather than call the model more often", parseCount)
    .option("--max-tokens <count>", "fail rather than use more tokens", parseCount);
}

/** Returns their names. */
export function addOneShotOptions(command: Command): string[] {
  const options = [
    new Option("--schema <file>", "print JSON that is valid against this JSON Schema"),
    new Option("--schema-b64 <base64>", "the same, with the schema given in place").conflicts("schema"),
    new Option("--session <name>", "continue the one-shot with this name, or begin it"),
    new Option("--resume <handle>", "continue an earlier one-shot").conflicts("session"),
    new Option("--persist-session", "keep the transcript in sessions/ instead of temp"),
    new Option("--no-persist-session", "leave no transcript"),
    new Option("--background-after <seconds>", "then return, and let it go on").argParser(parseSeconds),
    new Option("--usage", "print what it used as a JSON line on stderr"),
  ];
  for (const option of options) command.addOption(option);
  return options.map((option) => option.attributeName());
}

/** Commas separate, and the option may be repeated. An empty value is an empty list. */
export function parseList(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(",").flatMap((item) => item.trim() || [])];
}

/** In milliseconds. */
export function parseSeconds(typed: string): number {
  const ms = Number(typed) * 1000;
  if (typed.trim() !== "" && ms >= 0 && ms <= MAX_WAIT_MS) return ms;
  throw new InvalidArgumentError(`Give a number of seconds from 0 to ${MAX_WAIT_MS / 1000}.`);
}

function parseAmount(typed: string): number {
  if (Number(typed) > 0 && Number.isFinite(Number(typed))) return Number(typed);
  throw new InvalidArgumentError("Give a number above 0.");
}
