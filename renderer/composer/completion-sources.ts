import type { CompletionSource } from "./completion.ts";

export const COMPLETION_SOURCES: CompletionSource[] = [];
