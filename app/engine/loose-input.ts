// Arguments as small models write them.

/** They fill the fields that they do not mean with null. */
export function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => value !== null));
}

/** They write a list as a JSON text, or one item without its list. Nothing, if it is neither. */
export function listOf(written: unknown): unknown[] | undefined {
  try {
    const value = typeof written === "string" ? JSON.parse(written) : written;
    return typeof value === "object" && value !== null ? [value].flat() : undefined;
  } catch {
    return undefined;
  }
}
