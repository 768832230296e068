/** The system's name for a failure, such as `ENOENT`. */
export function codeOf(error: unknown): string {
  return String(Object(error).code);
}

/** Nothing is at the path, or a file stands where one of its folders would. */
export function isAbsent(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(codeOf(error));
}

/** For a file that may be missing. Any other failure is thrown. */
export function unlessGone<Found>(looking: Promise<Found>): Promise<Found | undefined> {
  return looking.catch((error) => {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  });
}

/** For what may fail in any way, where the cause makes no difference: a process that has gone, a file out of reach. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
