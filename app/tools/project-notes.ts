import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Sight } from "../policy/sight.ts";
import { decode, withLineFeeds } from "./encoding.ts";
import { openFile } from "./file-access.ts";
import { countLines, headOf, type TextLimit, withNotes } from "./text-size.ts";

/** In order of preference. */
const NAMES = ["AGENTS.md", "CLAUDE.md"];
/** The notes are part of every request, also to a model with a small window. */
const NOTES_LIMIT: TextLimit = { lines: 2000, bytes: 32 * 1024 };

/** The prompt section with what a folder's owners want agents to know, if they wrote anything. */
export async function projectNotes(folder: string, look: () => Sight): Promise<string | undefined> {
  // Sorted, so that capitals win where two spellings exist.
  const present = (await readdir(folder).catch(() => [])).sort();
  for (const name of NAMES.flatMap((wanted) => present.filter((name) => name.toLowerCase() === wanted.toLowerCase()))) {
    const text = await readNotes(join(folder, name), look()).catch(() => "");
    if (text.trim() === "") continue;
    const shown = headOf(text, NOTES_LIMIT);
    const notes = shown === text ? [] : [`Cut here. Read ${name} from offset=${countLines(shown) + 1} for the rest.`];
    return `# Project notes\n\nFrom ${name} in the working folder:\n\n${withNotes(shown, notes).trim()}`;
  }
  return undefined;
}

/** A cloned repository can make its notes a link to anything. */
async function readNotes(shown: string, sight: Sight): Promise<string> {
  const path = await realpath(shown);
  using file = sight.mayRead(path) ? openFile({ path, shown }, sight) : undefined;
  // PowerShell's `>>` appends UTF-16, which is ASCII with NULs between.
  return file ? withLineFeeds(decode(file.head).replaceAll("\0", "")) : "";
}
