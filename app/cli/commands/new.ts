import type { Command } from "commander";
import { callHost } from "../connect.ts";
import { type Target, toOption } from "../options.ts";
import { say } from "../output.ts";

export function addNew(program: Command): void {
  program
    .command("new")
    .description("stop a cone, archive its conversation and start an empty one")
    .addOption(toOption())
    .action(async ({ to }: Target) => {
      const { past } = await callHost("conversation.new", { to });
      await say(past ? `Archived as "${past.name}" (${past.id}).` : "The conversation is already empty.");
    });
}
