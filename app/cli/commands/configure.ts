import { type Command, InvalidArgumentError } from "commander";
import { THINKING_LEVELS, type ThinkingLevel } from "../../contract/choices.ts";
import { callHost } from "../connect.ts";
import { folderOption, jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { printJson, printTable } from "../output.ts";

interface ConfigureOptions extends Target, Listing {
  model?: string;
  thinking?: ThinkingLevel;
  folder?: string;
}

export function addConfigure(program: Command): void {
  program
    .command("configure")
    .description("change a cone's model, thinking level or folder, and print them")
    .addOption(toOption())
    .option("--model <provider/model>", "any model, listed by `parlor models` or not")
    .option("--thinking <level>", THINKING_LEVELS.join(", "), parseThinking)
    .addOption(folderOption("where it works"))
    .addOption(jsonOption())
    .action(async ({ json, ...changes }: ConfigureOptions) => {
      const cone = await callHost("agent.configure", changes);
      if (json) return printJson(cone);
      await printTable([
        ["cone", cone.name],
        ["model", cone.model ?? "none"],
        ["thinking", cone.thinking],
        ["folder", cone.folder],
      ]);
    });
}

function parseThinking(typed: string): ThinkingLevel {
  const level = THINKING_LEVELS.find((known) => known === typed.toLowerCase());
  if (!level) throw new InvalidArgumentError(`Choose one of ${THINKING_LEVELS.join(", ")}.`);
  return level;
}
