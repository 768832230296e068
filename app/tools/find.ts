import * as z from "zod";
import { defineTool, type Tool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Policy } from "../policy/policy.ts";
import { search } from "./search-files.ts";

export function findTool(home: Home, policy: Policy): Tool {
  return defineTool({
    name: "find",
    description: "List files by name. Skips what .gitignore lists.",
    input: z.object({
      glob: z.string().min(1).describe("Such as src/**/*.ts; without a slash, it matches names at any depth"),
      path: z.string().optional().describe("Folder; default: the working folder"),
    }),
    effect: "read",
    run: ({ glob, path }, call) =>
      search({ path, glob, options: ["--files"], separator: "\0", whenEmpty: "No files match." }, call, home, policy),
  });
}
