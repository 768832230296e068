import type { Command } from "commander";
import { callHost } from "../connect.ts";
import { jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { print, printJson, say } from "../output.ts";

export function addStop(program: Command): void {
  program
    .command("stop")
    .description("stop a cone's run, and print the queued messages that this withdraws")
    .addOption(toOption())
    .addOption(jsonOption())
    .action(async ({ to, json }: Target & Listing) => {
      const { withdrawn } = await callHost("agent.stop", { to });
      if (json) return printJson({ withdrawn });
      if (withdrawn.length > 0) await say("Withdrawn before the cone read them:");
      await print(withdrawn.join("\n\n"));
    });
}
