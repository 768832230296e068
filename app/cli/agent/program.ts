import { type Command, Option } from "commander";
import { createProgram } from "../run-program.ts";
import { addOneShotOptions, addOrderOptions, type OrderOptions } from "./options.ts";
import { addScoopCommands } from "./scoops.ts";
import { start } from "./start.ts";

const ARGUMENTS = "- reads the prompt from stdin; or <cwd> <allowed-commands> <prompt>, where <cwd> is writable";

export function agentProgram(name: string): Command {
  const program = createProgram(name)
    .description("Hand a job to a scoop. Without a command, runs a one-shot in this folder and prints its answer.")
    .usage("[options] --prompt TEXT | - | <cwd> <allowed-commands> <prompt>")
    .enablePositionalOptions()
    .argument("[words...]", ARGUMENTS);
  addOrderOptions(program);
  const oneShotOnly = addOneShotOptions(program);
  program
    .addOption(new Option("--async", "start a lasting scoop instead, and print its handle").conflicts(oneShotOnly))
    .action(start);

  const spawn = program.command("spawn").description("the same as --async").argument("[words...]", ARGUMENTS);
  addOrderOptions(spawn);
  spawn.action((words: string[], options: OrderOptions) => start(words, { ...options, async: true }, spawn));

  addScoopCommands(program);
  return program;
}
