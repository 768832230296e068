import { formatBytes } from "../contract/format-bytes.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import { type Judge, openJudge } from "../one-shots/schema.ts";
import type { Piece } from "../slots/slot.ts";
import { counted } from "../tools/text-size.ts";
import { ask, isTooLong, keepAsFailed, questionOn, storedText } from "./ask.ts";
import { howToRedo } from "./closing.ts";
import type { Task } from "./program.ts";
import { sideBySide } from "./side-by-side.ts";
import { MIN_PIECE_CHARS } from "./step-fields.ts";
import { bytesIn, cut, labelOf, sizeOf, type Value, wholeOf, written } from "./value.ts";

/** A layer must leave at most this share of what it read. So all layers together cost at most four times the first. */
const MUST_SHRINK_TO = 0.75;
/** What a layer is asked to leave. */
export const LAYER_SHARE = 0.25;
const BYTES_PER_WORD = 2 * BYTES_PER_TOKEN;
/** Brackets and line feeds around a label. */
const FRAME_BYTES = 5;
/** Between the first and the last place that a combined result is about. */
const SPAN = " … ";

const ASK_FOR_LESS = "Run the plan again with a reduce that asks for less. The steps before it cost nothing again.";

const COMBINER = "You are shown findings from the pieces of a large input, each under its place.";
const LAST = `${COMBINER} Do the task with all of them.`;
const partway = (words: number) =>
  `${COMBINER} They are only some of the findings, and your reply will be combined with others. Keep every distinct fact that the task needs, with its place and count, and drop repetition. Use at most ${words} words.`;

/** Combines in layers until one request holds it all. If that cannot be, it hands on the last whole layer, and says so. */
export async function reduce(task: Task, results: Value): Promise<Value> {
  const { core, call, step, view } = task;
  await using judge = step.schema ? openJudge(core.clock, step.schema, call.signal) : undefined;
  let value = results;
  let roomBytes = step.roomBytes;

  function giveUp(why: string, remedy: string): Value {
    view.state = "failed";
    view.note = why;
    const text = `"${step.name}" did not finish, so the answer is the ${counted(value.pieces.length, "part")} that it had yet to combine. ${why}`;
    return { ...value, gaps: [...value.gaps, { text, remedy }] };
  }

  if (value.pieces.length === 0) {
    view.note = "There was nothing to combine";
    return value;
  }
  for (let layer = 1; ; ) {
    const groups = inGroups(value, await cut(task, value, roomBytes), roomBytes);
    const isLast = groups.length === 1;
    const role = isLast ? LAST : partway(Math.floor((roomBytes * LAYER_SHARE) / BYTES_PER_WORD));
    const replies = await sideBySide(task, groups, (group) =>
      combine(task, value, group, role, isLast ? judge : undefined),
    );

    if (replies.some(({ state }) => state === "overflow") && roomBytes >= MIN_PIECE_CHARS * 2) {
      roomBytes >>= 1;
      continue;
    }
    for (const { key } of replies.filter(isTooLong)) await keepAsFailed(task, key);
    const failed = replies.find(({ state }) => state !== "done");
    if (failed) return giveUp(storedText(task, failed.key), howToRedo(call));
    const slot = await written(task, step.name, async (writer) => {
      for (const { key, label } of replies) {
        await writer.beginFile(label);
        await writer.write(`${storedText(task, key)}\n`);
      }
    });
    if (isLast) {
      view.note = `Combined ${counted(results.pieces.length, "result")} in ${counted(layer, "layer")}`;
      return wholeOf(slot, "text", value.gaps);
    }
    const before = bytesIn(value.pieces);
    const next = wholeOf(slot, "results", value.gaps);
    if (slot.bytes > before * MUST_SHRINK_TO && inGroups(next, next.pieces, roomBytes).length > 1)
      return giveUp(`A layer turned ${formatBytes(before)} into ${formatBytes(slot.bytes)}.`, ASK_FOR_LESS);
    value = next;
    layer++;
  }
}

function inGroups(value: Value, pieces: Piece[], roomBytes: number): Piece[][] {
  const groups: Piece[][] = [];
  let free = -1;
  for (const piece of pieces) {
    const bytes = sizeOf(piece) + labelOf(value, piece).length + FRAME_BYTES;
    if (bytes > free) {
      groups.push([]);
      free = roomBytes;
    }
    groups.at(-1)?.push(piece);
    free -= bytes;
  }
  return groups;
}

async function combine(task: Task, value: Value, group: Piece[], role: string, judge: Judge | undefined) {
  const { slots, step } = task;
  const parts: string[] = [];
  for (const piece of group) parts.push(`[${labelOf(value, piece)}]\n${await slots.read(value.slot, piece)}`);
  const question = questionOn(step, parts.join("\n"), role, judge && step.schema);
  const { state } = await ask(task, question, judge);
  const places = group.flatMap((piece) => labelOf(value, piece).split(SPAN));
  return { key: question.key, state, label: [...new Set([places[0], places.at(-1)])].join(SPAN) };
}
