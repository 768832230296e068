import type { Command } from "commander";
import { Stopped } from "../app/cli/exit.ts";
import { print } from "../app/cli/output.ts";
import { type Home, locateHome, resolveTyped } from "../app/home.ts";

/** These work on the home itself, with or without a host, so no host ever opens a file that a caller names. */
export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("write the whole home into one file, also while Parlor runs")
    .argument("<file>", "a new file, or an earlier backup to replace")
    .option("--keys", "include the providers' saved keys")
    .action((typed: string, { keys = false }: { keys?: boolean }) =>
      onHome(typed, async (home, file, signal) => {
        const { backUp } = await import("../app/backup/backup.ts");
        const megabytes = (await backUp({ home, file, withKeys: keys, signal })) / 2 ** 20;
        const note = keys
          ? "It holds your saved keys: keep it safe."
          : "Saved keys are left out; --keys includes them.";
        return `Backed up ${home.root} to ${file} (${Math.max(0.1, megabytes).toFixed(1)} MB). ${note}`;
      }),
    );

  program
    .command("restore")
    .description("fill an empty home from a backup")
    .argument("<file>")
    .action((typed: string) =>
      onHome(typed, async (home, file, signal) => {
        const { restore } = await import("../app/backup/restore.ts");
        const { keys, stopped } = await restore(home, file, signal);
        return [
          `Restored ${home.root} from ${file}.`,
          keys ? [] : "The backup has no saved keys: enter them again in Settings.",
          stopped.length > 0 ? `Waiting for your next message before any more work: ${stopped.join(", ")}.` : [],
        ]
          .flat()
          .join("\n");
      }),
    );
}

/** Ctrl-C lets the work clear up after itself first. */
async function onHome(typed: string, work: (home: Home, file: string, signal: AbortSignal) => Promise<string>) {
  const { nodeIsTooOld, rerunOnNewerNode } = await import("./newer-node.ts");
  if (nodeIsTooOld) {
    process.exitCode = await rerunOnNewerNode(process.argv.slice(2));
    return;
  }
  const interrupted = new AbortController();
  for (const signal of (await import("./stand-by.ts")).STOP_SIGNALS) process.on(signal, () => interrupted.abort());
  const home = locateHome(process.env);
  const said = await work(home, resolveTyped(typed, process.cwd(), home), interrupted.signal).catch((error) => {
    throw interrupted.signal.aborted ? new Stopped("Interrupted. Nothing was changed.") : error;
  });
  await print(said);
}
