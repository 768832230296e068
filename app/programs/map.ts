import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { openJudge } from "../one-shots/schema.ts";
import type { Piece } from "../slots/slot.ts";
import { counted } from "../tools/text-size.ts";
import {
  ask,
  IF_NOTHING,
  isTooLong,
  keepAsFailed,
  keyOf,
  type Question,
  questionOn,
  storedReply,
  storedText,
} from "./ask.ts";
import { howToRedo } from "./closing.ts";
import type { Task } from "./program.ts";
import type { ReplyRow } from "./program-rows.ts";
import { writeRanges } from "./ranges.ts";
import { scoopPiece } from "./scoop-piece.ts";
import { sideBySide } from "./side-by-side.ts";
import { bytesIn, cut, type Gap, labelOf, sizeOf, type Value, wholeOf, written } from "./value.ts";

/** A piece that is too long, or has too much to report, is halved at most this often. */
const MAX_HALVINGS = 3;
/** A model that cannot answer about less than this is not helped by halving. */
const MIN_HALVED_BYTES = 2_000;
/**
 * Then the fault is in the task or the provider, and the other pieces would only cost money. Only first attempts count,
 * so that a redo or a restart gets past pieces that always fail.
 */
const MAX_FAILURES_IN_A_ROW = 8;
const MAX_FAILURES_EXPLAINED = 8;
const REASON_CHARS = 200;

const READER =
  "You are shown one piece of a larger input; others read the rest. Answer from this piece alone, briefly and completely, quoting exactly.";
const DOUBT = "Its scoop answered from a program that was partial.";
const NOTHING = /^[^\p{L}\p{N}]*none[^\p{L}\p{N}]*$/iu;

export interface Job {
  number: number;
  piece: Piece;
  key: string;
  /** No call is to come for it. */
  settled: boolean;
}

/** A piece that was answered for as a whole, or could not be. */
interface Leaf extends Omit<Job, "settled"> {
  state: ReplyRow["state"];
  reason?: string;
}

/** The pieces that a `map` will read, and which of them have been answered for already. */
export async function jobsOf(task: Task, value: Value): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const piece of await cut(task, value, task.step.pieceBytes)) {
    task.call.signal.throwIfAborted();
    const key = task.step.scoop ? scoopKey(task, value, piece) : (await questionFor(task, value, piece)).key;
    const state = storedReply(task, key)?.state;
    jobs.push({ number: jobs.length + 1, piece, key, settled: state === "done" || state === "skimmed" });
  }
  return jobs;
}

/** By address, as a scoop's piece may be too large to read. By agent, so that none waits for itself. */
function scoopKey({ call, step }: Task, { slot }: Value, { start, end }: Piece): string {
  const address = `${slot.blob}:${slot.base + start}:${slot.base + end}`;
  return keyOf(call.run.agent, step.model, step.prompt ?? "", step.schema ?? "", address);
}

async function questionFor({ slots, step }: Task, value: Value, piece: Piece): Promise<Question> {
  const material = `[${labelOf(value, piece)}]\n${await slots.read(value.slot, piece)}`;
  return questionOn(step, material, step.schema ? READER : `${READER} ${IF_NOTHING}`, step.schema);
}

export async function map(task: Task, value: Value, jobs: Job[]): Promise<Value> {
  const { core, call, step, view } = task;
  await using judge = step.schema ? openJudge(core.clock, step.schema, call.signal) : undefined;
  const reused = jobs.filter(({ settled }) => settled).length;
  const leaves: Leaf[] = [];
  let unscooped = 0;
  let failuresInARow = 0;

  async function readAll(number: number, pieces: Piece[], halvings: number): Promise<Leaf[]> {
    const read: Leaf[] = [];
    for (const piece of pieces) {
      const question = await questionFor(task, value, piece);
      const { key } = question;
      const reply = await ask(task, question, judge);
      if (isTooLong(reply) && halvings < MAX_HALVINGS && sizeOf(piece) >= MIN_HALVED_BYTES) {
        // A little over half, as a cut falls at the end of a line.
        const halves = await cut(task, { ...value, pieces: [piece] }, Math.ceil(sizeOf(piece) * 0.55));
        read.push(...(await readAll(number, halves, halvings + 1)));
      } else read.push(leafOf({ number, piece, key }, isTooLong(reply) ? await keepAsFailed(task, key) : reply));
    }
    return read;
  }

  async function work(job: Job): Promise<Leaf[]> {
    const { number, piece, key, settled } = job;
    if (!step.scoop) return settled ? [{ ...job, state: "done" }] : readAll(number, [piece], 0);
    const reply = await scoopPiece(task, value, piece, key);
    if (reply.state !== "unscooped") return [leafOf(job, reply)];
    unscooped++;
    return readAll(number, await cut(task, { ...value, pieces: [piece] }, step.roomBytes), 0);
  }

  try {
    await sideBySide(task, jobs, async (job) => {
      const isFirstAttempt = !task.rows.wasAsked(task.cone, job.key);
      const read = await work(job);
      const failure = read.find(({ reason }) => reason)?.reason;
      leaves.push(...read);
      if (isFirstAttempt) failuresInARow = failure ? failuresInARow + 1 : 0;
      job.settled = true;
      if (failure && view.count) view.count.failed++;
      if (failuresInARow >= MAX_FAILURES_IN_A_ROW && jobs.some(({ settled }) => !settled))
        task.halt.abort(new ParlorError("refused", `${failuresInARow} pieces failed in a row. The last: ${failure}`));
    });
  } finally {
    leaves.sort((a, b) => a.piece.start - b.piece.start);
    view.note = coverageOf(task, jobs, leaves, { reused, unscooped });
  }
  return gather(task, value, jobs.length, leaves);
}

function leafOf(job: Omit<Job, "settled">, { state, text }: ReplyRow): Leaf {
  return { ...job, state, reason: state === "failed" ? text : state === "doubtful" ? DOUBT : undefined };
}

function coverageOf({ step }: Task, jobs: Job[], leaves: Leaf[], some: { reused: number; unscooped: number }): string {
  const failed = new Set(leaves.filter(({ reason }) => reason).map(({ number }) => number));
  const whole = jobs.filter(({ settled, number }) => settled && !failed.has(number)).length;
  const read = formatBytes(bytesIn(leaves.filter(({ reason }) => !reason).map(({ piece }) => piece)));
  const all = formatBytes(bytesIn(jobs.map(({ piece }) => piece)));
  const verb = step.scoop ? "Scoops answered for" : "Read";
  return [
    `${verb} ${whole} of ${counted(jobs.length, "piece")}, ${read} of ${all}`,
    some.reused > 0 && `${some.reused} answered earlier`,
    some.unscooped > 0 && `${some.unscooped} read without a scoop, at subagents.maxLiveScoops or maxPerTurn`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** Writes the replies that say something, each under the place that it is about. */
async function gather(task: Task, value: Value, total: number, leaves: Leaf[]): Promise<Value> {
  const { step, view } = task;
  let silent = 0;
  const slot = await written(task, step.name, async (writer) => {
    for (const { piece, key, state } of leaves) {
      if (state === "failed") continue;
      const text = storedText(task, key);
      if (!step.schema && NOTHING.test(text)) silent++;
      else await writer.beginFile(labelOf(value, piece)).then(() => writer.write(`${text}\n`));
    }
  });
  if (silent > 0) view.note += `; ${silent} had nothing to report`;
  return wholeOf(slot, "results", [
    ...value.gaps,
    ...failuresIn(task, value, total, leaves),
    ...skimsIn(task, total, leaves),
  ]);
}

function failuresIn({ step, call }: Task, value: Value, total: number, leaves: Leaf[]): Gap[] {
  const failed = leaves.filter(({ reason }) => reason);
  if (failed.length === 0) return [];
  const numbers = [...new Set(failed.map(({ number }) => number))];
  const lines = failed
    .slice(0, MAX_FAILURES_EXPLAINED)
    .map(({ number, piece, reason }) => `  ${number}, ${labelOf(value, piece)}: ${reason?.slice(0, REASON_CHARS)}`);
  const heading = `In "${step.name}", ${numbers.length} of ${counted(total, "piece")} failed: ${writeRanges(numbers)}.`;
  return [{ text: [heading, ...lines].join("\n").toWellFormed(), remedy: howToRedo(call) }];
}

function skimsIn({ step }: Task, total: number, leaves: Leaf[]): Gap[] {
  const numbers = leaves.flatMap(({ state, number }) => (state === "skimmed" ? number : []));
  const which = `${numbers.length} of ${counted(total, "scoop")} searched their piece or read only a part: ${writeRanges(numbers)}`;
  return numbers.length > 0 ? [{ text: `In "${step.name}", ${which}. A map without "scoop" reads every line.` }] : [];
}
