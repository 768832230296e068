import type { Command } from "commander";
import { callHost } from "../connect.ts";
import { jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { print, printJson, say } from "../output.ts";

export function addStop(program: Command): void {
  program
    .command("stop")
    .description("stop a cone's run, and print the queued messages that this withdraws")
    .addOption(toOption())
    .option("--all", "also stop scoops and background commands, and pause licks; without --to, of every cone")
    .addOption(jsonOption())
    .action(async ({ to, all, json }: Target & Listing & { all?: true }) => {
      const stopped: { withdrawn: string[]; paused?: string[] } = await callHost(all ? "licks.stopAll" : "agent.stop", {
        to,
      });
      if (json) return printJson(stopped);
      const { withdrawn, paused = [] } = stopped;
      if (paused.length > 0) await say(`Paused ${paused.join(", ")}. Run "parlor licks resume" to undo that.`);
      if (withdrawn.length > 0) await say("Withdrawn before the cone read them:");
      await print(withdrawn.join("\n\n"));
    });
}
