import type { Command } from "commander";
import { callHost } from "../connect.ts";
import { jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { print } from "../output.ts";

export function addExport(program: Command): void {
  program
    .command("export")
    .description("print a cone's conversation as Markdown")
    .addOption(toOption())
    .addOption(jsonOption())
    .action(async ({ to, json }: Target & Listing) => {
      await print(await callHost("chat.export", { to, format: json ? "json" : "markdown" }));
    });
}
