import { type Command, Option } from "commander";
import { ParlorError } from "../../contract/errors.ts";
import type { Refinement } from "../../contract/refine.ts";
import { revealedLine } from "../../contract/visible.ts";
import { callHost } from "../connect.ts";
import { partLines } from "../describe-pending.ts";
import { countUpTo, jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { localTime, print, printJson, printTable, say } from "../output.ts";
import { readFileOrStdin } from "../stdin-text.ts";

const parseId = countUpTo(Number.MAX_SAFE_INTEGER, "Give a number that `parlor refinements` shows.");

export function addRefinements(program: Command): void {
  program
    .command("instructions")
    .description("print or replace a cone's standing instructions")
    .addOption(toOption())
    .option("--set <file>", "replace them with a file's text; - reads it from stdin")
    .addOption(new Option("--clear", "remove them").conflicts("set"))
    .action(instructions);

  const refinements = program.command("refinements").description("list, show or roll back a cone's refinements");
  refinements
    .command("list", { isDefault: true })
    .description("list those that you accepted, newest first")
    .addOption(toOption())
    .addOption(jsonOption())
    .action(list);
  refinements
    .command("show")
    .description("print one's changes and their evidence")
    .argument("<id>", "from `parlor refinements`", parseId)
    .action(async (id: number) => {
      const refinement = await callHost("refinements.get", { id });
      await print([cellsOf(refinement).join("  "), ...refinement.parts.flatMap(partLines)].join("\n"));
    });
  refinements
    .command("rollback")
    .description("take one back, whole; later edits to other lines stay")
    .argument("<id>", "from `parlor refinements`", parseId)
    .action(async (id: number) => {
      await print(`Rolled back: ${revealedLine((await callHost("refinements.rollBack", { id })).summary)}`);
    });
}

async function instructions({ to, set, clear }: Target & { set?: string; clear?: true }): Promise<void> {
  if (set === undefined && !clear) {
    const { text } = await callHost("instructions.read", { to });
    return text ? print(text) : say("This cone has no standing instructions.");
  }
  const text = set === undefined ? "" : await readFileOrStdin(set);
  // A pipe whose first command failed is empty, and the old text cannot be had back.
  if (!clear && !text.trim())
    throw new ParlorError("invalid", "That text is empty, so nothing was changed. To remove them, use --clear.");
  await callHost("instructions.save", { to, text });
  await say(clear ? "Cleared." : "Saved.");
}

async function list({ to, json }: Target & Listing): Promise<void> {
  const refinements = await callHost("refinements.list", { to });
  if (json) return printJson(refinements);
  await (refinements.length > 0 ? printTable(refinements.map(cellsOf)) : say("This cone has no refinements."));
}

function cellsOf({ id, acceptedAt, rolledBackAt, summary }: Refinement): string[] {
  const state = rolledBackAt === null ? "in force" : "rolled back";
  return [String(id), localTime(acceptedAt), state, revealedLine(summary)];
}
