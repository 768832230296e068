import type * as z from "zod";
import type { Progress } from "../contract/agents.ts";
import type { ResultBody } from "../contract/entries.ts";
import type { Answer, Question } from "../contract/pending.ts";
import type { Secrets } from "../secrets.ts";
import type { AgentRow } from "../store/agents.ts";
import type { RunRow } from "../store/runs.ts";
import type { Invocation } from "./handles.ts";
import type { Ending } from "./runs.ts";

export interface Tool<Input = unknown, Intent = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The JSON Schema that models are given, where it is not that of `input`. */
  parameters?: Record<string, unknown>;
  /** It is listed only once this group is loaded. */
  group?: string;
  /**
   * Neighbouring reads in a reply run together; a change runs alone, in order. `store` is a change that only its
   * result's `decide` makes, and whose `run` does not depend on its neighbours'. Those share a commit, in order.
   */
  effect: "read" | "change" | "store";
  /** A read that usually ends within its tick and prints nothing. It may be started, dropped and started again. */
  instant?: true;
  /** A thrown error's message becomes an error result. After Stop it must return or throw promptly. */
  run(input: Input, call: Call<Intent>): Promise<ToolResult>;
  /**
   * Says what became of a call that had begun when the host died; `undefined` means that nothing happened,
   * and it runs again. Without this, the model is told that the call may have partly run.
   */
  recover?(input: Input, intent: Intent, call: Call<Intent>): Promise<ToolResult | undefined>;
}

/** Tools that cost nothing in a request until `load_tools`, or a call to one of them, loads them. */
export interface ToolGroup {
  name: string;
  /** A line for the system prompt. */
  summary: string;
  owns(tool: string): boolean;
  /** After this, its feature's `tools` has them all. Returns what the model should know of them. */
  prepare(call: Call): Promise<string>;
}

export interface Call<Intent = unknown> {
  id: string;
  tool: string;
  /** As it is now, which may differ from before the call was parked. */
  readonly agent: AgentRow;
  run: RunRow;
  /** What handles on other agents are bound to. It ends with the call. */
  readonly invocation: Invocation;
  /** Aborted by Stop, and when the host closes. */
  signal: AbortSignal;
  /**
   * Commits that the side effect is about to happen; call it just before. A call that never began is simply
   * run again after a crash. `alongside` joins the transaction. Throws if the call was stopped first.
   */
  begin(intent: Intent, alongside?: () => void): Promise<void>;
  /** Parks the call until a person answers, across restarts. Ask before `begin`. Throws if stopped. */
  ask(question: Question): Promise<Answer>;
  /** Call it before a command that ran out of time is signalled. Returns a sentence for each job that goes on without it. */
  timingOut(): string[];
  /** Adds to the live output on the call's row. */
  print(text: string): void;
  /** Shows on the call's row how far it has come. */
  progress(progress: Progress): void;
  /** For output that a tool keeps in a file. Known keys are masked in results and live output without it. */
  masking: Secrets["masking"];
}

export interface ToolResult extends Pick<ResultBody, "text" | "images" | "detail"> {
  /** Default: `ok`. */
  status?: ResultBody["status"];
  /** Runs in the transaction that stores the result, so an effect in the store happens exactly once. */
  commit?(): void;
  /** The call's effect goes on in the background until this resolves. */
  outlasts?: Promise<void>;
  /** As `commit`, for an effect that decides the text. A `ParlorError` undoes it, and becomes an error result. */
  decide?(): string;
  /** Once the result is stored, its run ends in this way. */
  ending?: Ending;
}

/** Infers a tool's input from its schema, and then hides it so that unlike tools share a list. */
export function defineTool<Input, Intent = null>(tool: Tool<Input, Intent>): Tool {
  return tool as Tool;
}
