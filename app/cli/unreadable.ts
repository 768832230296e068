import { messageOf, ParlorError } from "../contract/errors.ts";

/** For `catch`: says which of the files that were named it is. */
export function unreadable(file: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ParlorError
      ? error
      : new ParlorError("invalid", `${file} cannot be read (${messageOf(error)}).`);
  };
}
