import type { Tool } from "../engine/tool.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Store } from "../store/store.ts";
import { type BashOptions, bashTool } from "./bash.ts";
import { editTool } from "./edit.ts";
import { fileChanges } from "./file-changes.ts";
import { findTool } from "./find.ts";
import { grepTool } from "./grep.ts";
import { readTool } from "./read.ts";
import { seenFiles } from "./seen-files.ts";
import { writeTool } from "./write.ts";

export interface CoreToolsOptions extends BashOptions {
  store: Store;
  blobs: Blobs;
}

/** The tools that every agent has. */
export function coreTools(options: CoreToolsOptions): Tool[] {
  const { store, blobs, home, policy } = options;
  const seen = seenFiles(store);
  const changes = fileChanges(seen, home, policy);
  return [
    readTool(seen, blobs, home, policy),
    writeTool(changes),
    editTool(changes),
    grepTool(home, policy),
    findTool(home, policy),
    bashTool(options),
  ];
}
