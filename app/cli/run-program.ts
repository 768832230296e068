import { Command, CommanderError } from "commander";
import { messageOf } from "../contract/errors.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { say } from "./output.ts";

/** Subcommands inherit these settings as they are added. */
export function createProgram(name: string): Command {
  return new Command(name).exitOverride().showHelpAfterError("Add --help to see how it is used.");
}

/** Runs one command and returns its exit code, having said why if that is not 0. */
export async function runProgram(program: Command, args: string[]): Promise<number> {
  try {
    await program.parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? EXIT.done);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    await say(messageOf(error));
    return exitCodeOf(error);
  }
}
