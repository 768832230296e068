import { spawn } from "node:child_process";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { ParlorError } from "../contract/errors.ts";
import type { Blobs } from "../store/blobs.ts";
import { readRecords, ripgrepPath } from "../tools/ripgrep.ts";
import { characterEdge, LINE_FEED, openContent, type SlotFile } from "./bytes.ts";
import { memberAt, type Piece, type Slot } from "./slot.ts";

/** Any line written by a person. Of a longer one, this much around its first match is shown. */
const MAX_LINE_BYTES = 400;
/** A long line's beginning is shown too: it is where a time or an address is. */
const LINE_HEAD_BYTES = 40;
/** Up to here, the search that lists also counts. Past it a second one counts, which is quicker than listing. */
const COUNTED_WHILE_LISTING = 500;
/** Bounds the memory that one search's matches take, to about 50 MB. */
const MAX_LISTED = 100_000;
/** Ripgrep's matching takes linear time. The limits bound what a pattern may take to compile. */
const OPTIONS = ["--no-config", "--text", "--encoding=none", "--regex-size-limit=32M", "--dfa-size-limit=32M"];
const LISTING = ["--line-number", "--byte-offset", `--max-columns=${MAX_LINE_BYTES + 1}`];
const RECORD = /^(\d+):(\d+):/;

export interface Grep {
  /** A Rust regular expression, matched within one line. */
  pattern: string;
  /** How many matching lines to return, after passing over `skip`. */
  limit: number;
  skip?: number;
  signal: AbortSignal;
}

/** A matching line, or the part of a long one around its first match. */
export interface Match extends Piece {
  /** Without its line feed, and with … where it is cut. */
  text: string;
  isCut?: true;
}

export interface Found {
  matches: Match[];
  /** Matching lines in the whole slot. Unless `exact`, time ran out and there are at least so many. */
  total: number;
  exact: boolean;
}

interface Hit {
  line: number;
  start: number;
  text: string;
}

export async function grepSlot(blobs: Blobs, slot: Slot, { limit, skip = 0, signal, ...asked }: Grep): Promise<Found> {
  const pattern = asked.pattern.replaceAll("\0", "\\x00");
  await using content = await openContent(blobs, slot);
  const run = (options: string[], onRecord: (record: string) => void) =>
    ripgrep(blobs, slot, options, signal, onRecord);
  const wanted = skip + Math.min(limit, MAX_LISTED);
  const listed = Math.max(wanted + 1, COUNTED_WHILE_LISTING);
  const hits: Hit[] = [];
  let total = 0;

  let exact = await run([...LISTING, `--max-count=${listed}`, `--regexp=${pattern}`], (record) => {
    if (++total <= skip || total > wanted) return;
    const [prefix = "", line, start] = RECORD.exec(record) ?? [];
    hits.push({ line: Number(line), start: Number(start), text: record.slice(prefix.length) });
  });
  if (exact && total === listed) {
    exact = await run(["--count", `--regexp=${pattern}`], (record) => {
      total = Number(record);
    });
  }

  const columns = new Map<number, number>();
  if (exact && hits.some(isOmitted)) {
    // Taking the rest of the line leaves one match in it, where ripgrep would otherwise hold millions.
    const once = `--regexp=(?:${pattern}${/\(\?[a-zA-Z]*x/.test(pattern) ? "\n" : ""}).*`;
    await run([...LISTING, "--column", `--max-count=${skip + hits.length}`, once], (record) => {
      const [line = 0, column = 1] = record.split(":", 2).map(Number);
      if (line >= (hits[0]?.line ?? 0)) columns.set(line, column - 1);
    });
  }

  const matches: Match[] = [];
  for (const hit of hits) {
    const { file, firstLine, linesBefore } = memberAt(slot, hit.start);
    const line = hit.line - 1 - linesBefore + firstLine;
    const shown = isOmitted(hit)
      ? await around(content, hit.start, columns.get(hit.line) ?? 0)
      : { start: hit.start, end: Math.min(slot.bytes, hit.start + Buffer.byteLength(hit.text) + 1), text: hit.text };
    matches.push({ slot: slot.name, file, firstLine: line, lastLine: line, ...shown });
  }
  return { matches, total, exact };
}

/** A line that really says this is read from the blob like a long one, and so comes out right. */
const isOmitted = ({ text }: Hit) => text.startsWith("[Omitted long ");

async function around(content: SlotFile, lineStart: number, column: number) {
  const from = column < MAX_LINE_BYTES / 2 ? 0 : column - MAX_LINE_BYTES / 4;
  const bytes = await content.read(lineStart + from, lineStart + from + MAX_LINE_BYTES + 1);
  const first = characterEdge(bytes, 0, 1);
  const lineEnd = bytes.indexOf(LINE_FEED);
  const goesOn = lineEnd < 0 && bytes.length > MAX_LINE_BYTES;
  const last = goesOn ? characterEdge(bytes, MAX_LINE_BYTES, -1) : lineEnd < 0 ? bytes.length : lineEnd;
  const head = from > 0 ? await content.read(lineStart, lineStart + LINE_HEAD_BYTES + 1) : undefined;
  const lead = head ? `${head.toString("utf8", 0, characterEdge(head, LINE_HEAD_BYTES, -1))}…` : "";
  const text = lead + bytes.toString("utf8", first, last) + (goesOn ? "…" : "");
  return { start: lineStart + from + first, end: lineStart + from + last, text, isCut: true as const };
}

/** False if it ran out of time. A whole blob is searched in place, and a part of one through a pipe. */
async function ripgrep(
  blobs: Blobs,
  { blob, base, bytes }: Slot,
  options: string[],
  signal: AbortSignal,
  onRecord: (record: string) => void,
): Promise<boolean> {
  const path = blobs.pathOf(blob);
  const piped = bytes < (await stat(path)).size;
  const args = [...OPTIONS, ...options, "--", piped ? "-" : path];
  const child = spawn(await ripgrepPath(), args, { env: {}, windowsHide: true });
  // It hangs up when it has found enough.
  if (piped && bytes > 0)
    pipeline(createReadStream(path, { start: base, end: base + bytes - 1 }), child.stdin).catch(() => {});
  else child.stdin.end();
  const { timedOut, complaint } = await readRecords(child, "\n", signal, (record) => {
    onRecord(record);
    return true;
  });
  if (!timedOut && child.exitCode !== 0 && child.exitCode !== 1) {
    throw new ParlorError("refused", `The search failed${complaint ? `: ${complaint}` : ""}. Try a simpler pattern.`);
  }
  return !timedOut;
}
