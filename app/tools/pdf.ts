import { messageOf, ParlorError } from "../contract/errors.ts";
import { unlessAborted } from "../deadline.ts";
import { takingTurns } from "../taking-turns.ts";
import { answerOf, entryBeside, startWorker } from "../workers.ts";

/** The whole file is in memory while it is parsed. */
export const MAX_PDF_BYTES = 128 * 1024 ** 2;
/** Enough for a long book. One built to be slow costs a spare core this much and no more. */
const PARSE_WITHIN_MS = 60_000;
const WORKER = { file: entryBeside(import.meta.filename, "pdf-worker"), heapMb: 1024 };

export interface PdfText {
  pages: number;
  /** Each page under a line with its number. */
  text: string;
  /** Every page gave text. */
  isWhole: boolean;
}

/** Files take turns, so that sixteen at once need the memory of one. */
const { inTurn } = takingTurns();

/** Web servers often put blank lines or a byte order mark in front, and every reader overlooks them. */
export function isPdf(head: Buffer): boolean {
  return head.toString("utf8", 0, 64).trimStart().startsWith("%PDF-");
}

/** Parses in a thread of its own, to which `bytes` is handed over. */
export function pdfText(bytes: Buffer, shown: string, signal: AbortSignal): Promise<PdfText> {
  const turn = inTurn(() => parse(bytes, shown, signal));
  return unlessAborted(signal, turn);
}

async function parse(bytes: Buffer, shown: string, signal: AbortSignal): Promise<PdfText> {
  signal.throwIfAborted();
  const late = AbortSignal.timeout(PARSE_WITHIN_MS);
  // A small buffer is a slice of Node's shared pool, which cannot be given away.
  const data = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  await using worker = startWorker(WORKER, { workerData: data, transferList: [data.buffer as ArrayBuffer] });
  try {
    return await answerOf(worker, AbortSignal.any([signal, late]));
  } catch (cause) {
    signal.throwIfAborted();
    const reason = late.aborted ? "it takes too long" : messageOf(cause).replace(/\.$/, "");
    throw new ParlorError("invalid", `The PDF ${shown} cannot be read (${reason}). Try another tool, with bash.`);
  }
}
