import { type Command, InvalidArgumentError } from "commander";
import { MODES, type Mode, THINKING_LEVELS, type ThinkingLevel } from "../../contract/choices.ts";
import { callHost } from "../connect.ts";
import { folderOption, jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { printJson, printTable, say } from "../output.ts";

interface ConfigureOptions extends Target, Listing {
  model?: string;
  thinking?: ThinkingLevel;
  mode?: Mode;
  folder?: string;
}

export function addConfigure(program: Command): void {
  program
    .command("configure")
    .description("change a cone's model, thinking level, mode or folder, and print them")
    .addOption(toOption())
    .option("--model <provider/model>", "any model, listed by `parlor models` or not")
    .option("--thinking <level>", THINKING_LEVELS.join(", "), oneOf(THINKING_LEVELS))
    .option("--mode <mode>", `what it may do unasked: ${MODES.join(", ")}`, oneOf(MODES))
    .addOption(folderOption("where it works"))
    .addOption(jsonOption())
    .action(async ({ json, ...changes }: ConfigureOptions) => {
      const cone = await callHost("agent.configure", changes);
      if (changes.mode === "full")
        await say(`${cone.name} now has no fence: it acts with all your rights and asks nothing.`);
      if (json) return printJson(cone);
      await printTable([
        ["cone", cone.name],
        ["model", cone.model ?? "none"],
        ["thinking", cone.thinking],
        ["mode", cone.mode],
        ["folder", cone.folder],
      ]);
    });
}

function oneOf<Choice extends string>(choices: readonly Choice[]): (typed: string) => Choice {
  return (typed) => {
    const choice = choices.find((known) => known === typed.toLowerCase());
    if (!choice) throw new InvalidArgumentError(`Choose one of ${choices.join(", ")}.`);
    return choice;
  };
}
