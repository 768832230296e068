import type { Tool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Shell } from "../shell/shell.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Store } from "../store/store.ts";
import { bashTool } from "./bash.ts";
import { editTool } from "./edit.ts";
import { fileChanges } from "./file-changes.ts";
import { findTool } from "./find.ts";
import { grepTool } from "./grep.ts";
import { readTool } from "./read.ts";
import { seenFiles } from "./seen-files.ts";
import { writeTool } from "./write.ts";

export interface CoreToolsOptions {
  store: Store;
  blobs: Blobs;
  home: Home;
  shell: Shell;
}

/** The tools that every agent has. */
export function coreTools({ store, blobs, home, shell }: CoreToolsOptions): Tool[] {
  const seen = seenFiles(store);
  const changes = fileChanges(seen, home);
  return [
    readTool(seen, blobs, home),
    writeTool(changes),
    editTool(changes),
    grepTool(home),
    findTool(home),
    bashTool(shell, home),
  ];
}
