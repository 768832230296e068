import type { Command } from "commander";
import { connectToHost, ifHostDies } from "../connect.ts";
import { type Target, toOption } from "../options.ts";
import { printAnswer } from "../wait.ts";

export function addRetry(program: Command): void {
  program
    .command("retry")
    .description("reopen a failed or stopped run, wait, and print its answer")
    .addOption(toOption())
    .option("--raise", "first raise the budget that stopped it")
    .action(async ({ to, raise }: Target & { raise?: true }) => {
      const host = await connectToHost();
      await printAnswer(host, () => host.call(raise ? "budgets.raise" : "agent.retry", { to })).catch(
        ifHostDies("Parlor went away before it answered. Start it again, and the run resumes."),
      );
    });
}
