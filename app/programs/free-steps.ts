import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { counted } from "../tools/text-size.ts";
import { grep, select } from "./narrow.ts";
import type { Task } from "./program.ts";
import { bytesIn, cut, labelOf, sizeOf, type Value, wholeOf, written } from "./value.ts";

/** Their addresses take about 10 MB, and their calls would take a day. */
const MAX_PIECES = 100_000;
const PEEK_CHARS = { usual: 1_000, most: 20_000 };

/** The steps that ask no model. */
export const FREE_STEPS = { chunk, grep, select, stat, peek };

async function chunk(task: Task, value: Value): Promise<Value> {
  const { pieceBytes, overlap } = task.step;
  const least = Math.ceil(bytesIn(value.pieces) / MAX_PIECES);
  if (pieceBytes < least)
    throw new ParlorError("refused", `That is over ${MAX_PIECES} pieces. Make "maxChars" at least ${least}.`);
  const pieces = await cut(task, value, pieceBytes, overlap);
  task.view.note = `${counted(pieces.length, "piece")} of at most ${formatBytes(pieceBytes)}`;
  return { ...value, pieces };
}

async function stat(task: Task, { kind, pieces, gaps }: Value): Promise<Value> {
  const { step, view } = task;
  view.note = `${counted(pieces.length, kind === "results" ? "result" : "piece")}, ${formatBytes(bytesIn(pieces))}`;
  const slot = await written(task, step.name, (writer) => writer.write(`${step.from[0]}: ${view.note}\n`));
  return wholeOf(slot, "text", gaps);
}

async function peek(task: Task, value: Value): Promise<Value> {
  const { slots, step, view } = task;
  let left = Math.min(step.maxChars ?? PEEK_CHARS.usual, PEEK_CHARS.most);
  let shown = 0;
  const slot = await written(task, step.name, async (writer) => {
    for (const within of value.pieces) {
      if (left <= 0) return;
      for await (const piece of slots.chunks(value.slot, { maxBytes: left, within, signal: task.call.signal })) {
        await writer.write(`[${labelOf(value, piece)}]\n${(await slots.read(value.slot, piece)).trimEnd()}\n`);
        shown += sizeOf(piece);
        break;
      }
      left -= sizeOf(within);
    }
  });
  const total = bytesIn(value.pieces);
  view.note = `The first ${formatBytes(shown)} of ${formatBytes(total)}`;
  const gap = { text: `"${step.name}" shows only the start of "${step.from[0]}".` };
  return wholeOf(slot, "text", shown < total ? [...value.gaps, gap] : value.gaps);
}
