import { messageOf, ParlorError } from "../contract/errors.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "../engine/size.ts";
import type { Call } from "../engine/tool.ts";
import { windowOf } from "../engine/window.ts";
import { checkSchema } from "../one-shots/schema.ts";
import { resolveModel } from "../roles/models.ts";
import { MAX_ONE_SHOT_DEPTH } from "../scoops/life.ts";
import { TRANSCRIPT } from "../slots/slot.ts";
import { aboutStep, checkPlan } from "./check-plan.ts";
import type { FixedStep, PlanStep } from "./plan.ts";
import type { Workshop } from "./program.ts";
import { MIN_PIECE_CHARS } from "./step-fields.ts";

/** Of the usable window. Logs take more tokens than the estimate allows, and a repair needs room too. */
const PIECE_SHARE = 0.75;
/** Models overlook more in a longer piece, and some charge more for it. */
const MAX_PIECE_TOKENS = 100_000;
/** A local server may cut a longer prompt without a word. */
const UNKNOWN_WINDOW_TOKENS = 8_000;
/** A scoop can search its piece and run a program on it, so it is given this many windows. */
const WINDOWS_PER_SCOOP = 16;

/** Checks the whole plan before any of it runs. Throws one error with every problem, each with its remedy. */
export async function fixPlan(shop: Workshop, call: Call, written: unknown): Promise<FixedStep[]> {
  const { slots, desk } = shop;
  const { agent } = call;
  const { steps, problems } = checkPlan(written, [TRANSCRIPT, ...slots.list(agent.id).map(({ name }) => name)]);
  const fixed: FixedStep[] = [];

  for (const [number, step] of steps) {
    const complain = (problem: string) => void problems.push(aboutStep(number, step.op, problem));
    const failed = (error: unknown) => {
      call.signal.throwIfAborted();
      return complain(messageOf(error));
    };
    if (step.pattern) await checkPattern(shop, step.pattern, call.signal).catch(failed);
    if (step.schema) await checkSchema(desk, step.schema).catch(failed);
    if (step.scoop && (desk.scoops.get(agent.id)?.depth ?? 0) >= MAX_ONE_SHOT_DEPTH)
      complain(`scoops nest at most ${MAX_ONE_SHOT_DEPTH} deep. Remove "scoop".`);
    const model = (await resolveModel(step.model, agent.model, shop.providers).catch(failed)) ?? "";
    const roomBytes = roomIn(shop, model, step);
    if (model && roomBytes < MIN_PIECE_CHARS)
      complain(`the task leaves no room for a piece in ${model}. Shorten "prompt" or "schema".`);
    fixed.push({ ...step, model, roomBytes, pieceBytes: roomBytes });
  }
  if (problems.length > 0) {
    const lines = problems.map((problem) => `- ${problem}`);
    throw new ParlorError(
      "invalid",
      ["Nothing was run. Correct these and call run_program again:", ...lines].join("\n"),
    );
  }
  return fixed.map((step) => ({ ...step, pieceBytes: pieceBytesOf(step, fixed) }));
}

/** A bad pattern after a `map` would otherwise show only once that was paid for. */
async function checkPattern({ slots }: Workshop, pattern: string, signal: AbortSignal): Promise<void> {
  await slots.grep({ ...(await slots.write("\n")), name: "", source: "" }, { pattern, limit: 0, signal });
}

function roomIn({ core }: Workshop, model: string, { prompt = "", schema = "" }: PlanStep): number {
  const { usable } = windowOf(core, model);
  const tokens = Math.min(MAX_PIECE_TOKENS, (Number.isFinite(usable) ? usable : UNKNOWN_WINDOW_TOKENS) * PIECE_SHARE);
  // In whole thousands, so that rewording a task seldom moves the cuts.
  return Math.floor(((tokens - estimateTokens(prompt + schema)) * BYTES_PER_TOKEN) / 1000) * 1000;
}

function pieceBytesOf(step: FixedStep, plan: FixedStep[]): number {
  const suited = ({ scoop, roomBytes }: FixedStep) => roomBytes * (scoop ? WINDOWS_PER_SCOOP : 1);
  if (step.op === "chunk") return step.maxChars ?? suited(readerOf(step, plan) ?? step);
  return step.scoop && isChunked(step, plan) ? Number.MAX_SAFE_INTEGER : suited(step);
}

/** The first `map` that its pieces reach. */
function readerOf({ name }: FixedStep, plan: FixedStep[]): FixedStep | undefined {
  const next = plan.find(({ op, from }) => from[0] === name && (op === "map" || op === "select"));
  return next?.op === "select" ? readerOf(next, plan) : next;
}

function isChunked({ from }: FixedStep, plan: FixedStep[]): boolean {
  const source = plan.find(({ name }) => name === from[0]);
  return source?.op === "chunk" || (source?.op === "select" && isChunked(source, plan));
}
