import { Command, CommanderError } from "commander";
import { messageOf } from "../contract/errors.ts";
import { addCompact } from "./commands/compact.ts";
import { addCones } from "./commands/cones.ts";
import { addConfigure } from "./commands/configure.ts";
import { addCost } from "./commands/cost.ts";
import { addExport } from "./commands/export.ts";
import { addLicks } from "./commands/licks.ts";
import { addModels } from "./commands/models.ts";
import { addPending } from "./commands/pending.ts";
import { addRetry } from "./commands/retry.ts";
import { addRewind } from "./commands/rewind.ts";
import { addSearch } from "./commands/search.ts";
import { addSend } from "./commands/send.ts";
import { addStop } from "./commands/stop.ts";
import { EXIT, Stopped } from "./exit.ts";
import { say } from "./output.ts";

/** The commands that only talk to a host. They start quickly because they load no schema, store or engine. */
export function addClientCommands(program: Command): void {
  for (const add of [
    addSend,
    addStop,
    addRetry,
    addRewind,
    addPending,
    addConfigure,
    addCones,
    addLicks,
    addModels,
    addCost,
    addCompact,
    addSearch,
    addExport,
  ])
    add(program);
}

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
    return error instanceof Stopped ? EXIT.stopped : EXIT.failed;
  }
}
