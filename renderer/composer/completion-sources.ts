import { REFERENCE_SOURCES } from "../references/sources.ts";
import { builtInSource, installedSource } from "../slash/sources.ts";
import type { CompletionSource } from "./completion.ts";

export const COMPLETION_SOURCES: CompletionSource[] = [builtInSource, installedSource, ...REFERENCE_SOURCES];
