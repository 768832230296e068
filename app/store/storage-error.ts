import { ParlorError } from "../contract/errors.ts";
import { codeOf } from "../system-errors.ts";

export const DAMAGED =
  "Parlor's database is damaged. The file was left as it is. Quit Parlor and run `parlor recover`, which sets it aside and goes back to the last automatic backup.";

const SENTENCES: [code: RegExp, sentence: string][] = [
  [
    /^(SQLITE_FULL|ENOSPC|EDQUOT)/,
    "The disk is full, so Parlor cannot save. Nothing already saved is harmed: free some space to carry on.",
  ],
  [
    /^(SQLITE_READONLY|SQLITE_CANTOPEN|EROFS)/,
    "Parlor cannot write to its home folder. Check that folder's permissions.",
  ],
  [/^SQLITE_IOERR/, "Parlor cannot save: the disk is full or failing. Nothing already saved is harmed."],
  [/^SQLITE_(CORRUPT|NOTADB)/, DAMAGED],
];

/** Turns a failure of the disk into a sentence, and passes every other error through. */
export function asStorageError(error: unknown): unknown {
  const code = codeOf(error);
  const sentence = SENTENCES.find(([pattern]) => pattern.test(code))?.[1];
  return sentence ? new ParlorError("storage", sentence, { cause: error }) : error;
}

export function isStorageError(error: unknown): error is ParlorError {
  return error instanceof ParlorError && error.code === "storage";
}

export const isDamage = (error: unknown) => isStorageError(error) && error.message === DAMAGED;
