import type { Command } from "commander";
import { offerInWords } from "../../contract/usage.ts";
import { connectToHost, ifHostDies } from "../connect.ts";
import { type Target, toOption } from "../options.ts";
import { say } from "../output.ts";
import { printAnswer } from "../wait.ts";

export function addRetry(program: Command): void {
  program
    .command("retry")
    .description("reopen a failed or stopped run, wait, and print its answer")
    .addOption(toOption())
    .option("--raise", "first raise the budget that stopped it")
    .action(async ({ to, raise }: Target & { raise?: true }) => {
      const host = await connectToHost();
      async function reopen() {
        if (!raise) return host.call("agent.retry", { to });
        const raised = await host.call("budgets.raise", { to });
        await say(offerInWords(raised));
        return raised;
      }
      await printAnswer(host, reopen).catch(
        ifHostDies("Parlor went away before it answered. Start it again, and the run resumes."),
      );
    });
}
