/**
 * `invalid`: the call was malformed. `refused`: it was understood and cannot be done now.
 * `disconnected`: the host went away, so whether the call took effect is unknown.
 */
export type ErrorCode = "invalid" | "not-found" | "refused" | "unauthorized" | "storage" | "disconnected" | "internal";

/** An error whose message is a finished sentence, shown to people and models as it is. */
export class ParlorError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
