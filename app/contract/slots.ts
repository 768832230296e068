import { ParlorError } from "./errors.ts";

const MAX_SLOT_GB = 2;
/** Searched in a few seconds, and a small part of a disk. */
export const MAX_SLOT_BYTES = MAX_SLOT_GB * 1024 ** 3;

export function tooLargeForSlot(what: string): ParlorError {
  return new ParlorError(
    "refused",
    `${what} is over a slot's limit of ${MAX_SLOT_GB} GB. Split or filter it, and use a part.`,
  );
}

/**
 * Text in a blob: UTF-8 with line feeds, known keys masked. It never changes and is plain JSON, so a row
 * that holds one (see `namesBlobs`) keeps it readable whatever becomes of the slot's name.
 */
export interface Content {
  blob: string;
  /** Where it begins in the blob. Every other offset is in bytes from here. */
  base: number;
  bytes: number;
  lines: number;
  /** In order, without gaps, and at least one. All but the last end with a line feed. */
  members: Member[];
  /** How many line feeds precede each whole megabyte. A part of another slot has only the first. */
  marks: number[];
  /** What it was meant to hold and does not, so that work on all of it does not pass for complete. */
  lacks?: string;
}

export interface Member {
  /** Null for text that came from no file. */
  file: string | null;
  start: number;
  end: number;
  lines: number;
  /** The lines of the members before it. */
  linesBefore: number;
  /** 1, unless it is a part of a file. */
  firstLine: number;
}

export interface NewSlot {
  name: string;
  /** Where it came from, in a few words. */
  source: string;
  content: Content;
}
