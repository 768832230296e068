import * as z from "zod";
import { defineTool, type Tool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Policy } from "../policy/policy.ts";
import { search } from "./search-files.ts";

/** Any line written by a person, but not a minified file. */
const MAX_LINE_BYTES = 400;
/** Well inside every system's limit on a program's arguments. */
const MAX_PATTERN_CHARS = 10_000;

export const patternInput = z
  .string()
  .min(1)
  .max(MAX_PATTERN_CHARS)
  .describe("Regular expression; start with (?i) to ignore case");

export function grepTool(home: Home, policy: Policy): Tool {
  return defineTool({
    name: "grep",
    description: "Search file contents. Returns path:line:text. Skips binary files and what .gitignore lists.",
    input: z.object({
      pattern: patternInput,
      path: z.string().optional().describe("File or folder; default: the working folder"),
      glob: z.string().optional().describe("Only these files, such as *.ts"),
    }),
    effect: "read",
    run({ pattern, path, glob }, call) {
      const options = [
        "--with-filename",
        "--line-number",
        "--crlf",
        `--max-columns=${MAX_LINE_BYTES}`,
        "--max-columns-preview",
        `--regexp=${pattern.replaceAll("\0", "\\x00")}`,
      ];
      return search({ path, glob, options, separator: "\n", whenEmpty: "No matches." }, call, home, policy);
    },
  });
}
