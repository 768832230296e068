/** Limits that clients state before the host has to refuse. */
export const MAX_MESSAGE_CHARS = 1_000_000;
export const MAX_QUEUED_INPUTS = 100;
export const MAX_NAME_CHARS = 64;
/** Linux's own limit. */
export const MAX_PATH_CHARS = 4_096;
export const MAX_QUERY_CHARS = 1_000;
/** Matches that a search lists unasked, and at most. */
export const SEARCH_HITS = 50;
export const MAX_SEARCH_HITS = 1_000;
/** One call, whatever its fields. Leaves room for the longest message with every character escaped. */
export const MAX_CALL_BYTES = 16 * 1024 * 1024;
