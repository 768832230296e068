import type { Command } from "commander";
import { Stopped } from "../app/cli/exit.ts";
import { jsonOption, type Listing } from "../app/cli/options.ts";
import { print, printJson, printTable } from "../app/cli/output.ts";
import { ParlorError } from "../app/contract/errors.ts";
import { type Home, locateHome, resolveTyped } from "../app/home.ts";

/** These work on the home itself, with or without a host, so no host ever opens a file that a caller names. */
export function addHomeCommands(program: Command): void {
  program
    .command("backup")
    .description("write the whole home into one file, also while Parlor runs")
    .argument("<file>", "a new file, or an earlier backup to replace")
    .option("--keys", "include the providers' saved keys")
    .action((typed: string, { keys = false }: { keys?: boolean }) =>
      withFile(typed, async (home, file, signal) => {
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
      withFile(typed, async (home, file, signal) => {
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

  program
    .command("recover")
    .description("set a damaged database aside, and go back to the last automatic backup")
    .action(() => onHome(async (home) => print(await (await import("../app/backup/recover.ts")).recover(home))));

  program
    .command("doctor")
    .description("check the settings, keys, sandbox, shell, disk and store, and say how to mend each")
    .addOption(jsonOption())
    .action(({ json }: Listing) =>
      onHome(async (home) => {
        const findings = await (await import("../app/doctor/doctor.ts")).examine(home, process.env);
        await (json
          ? printJson(findings)
          : printTable(findings.map(({ check, ok, says }) => [ok ? "ok" : "FAIL", check, says])));
        const failed = findings.filter(({ ok }) => !ok).map(({ check }) => check);
        if (failed.length > 0) throw new ParlorError("refused", `To mend: ${failed.join(", ")}.`);
      }),
    );
}

/** The store's native module needs the engine's Node. */
async function onHome(work: (home: Home) => Promise<void>): Promise<void> {
  const { nodeIsTooOld, rerunOnNewerNode } = await import("./newer-node.ts");
  if (nodeIsTooOld) process.exitCode = await rerunOnNewerNode(process.argv.slice(2));
  else await work(locateHome(process.env));
}

type FileWork = (home: Home, file: string, signal: AbortSignal) => Promise<string>;

const withFile = (typed: string, work: FileWork) => onHome((home) => interruptibly(home, typed, work));

/** Ctrl-C lets the work clear up after itself first. */
async function interruptibly(home: Home, typed: string, work: FileWork): Promise<void> {
  const interrupted = new AbortController();
  for (const signal of (await import("./stand-by.ts")).STOP_SIGNALS) process.on(signal, () => interrupted.abort());
  const said = await work(home, resolveTyped(typed, process.cwd(), home), interrupted.signal).catch((error) => {
    throw interrupted.signal.aborted ? new Stopped("Interrupted. Nothing was changed.") : error;
  });
  await print(said);
}
