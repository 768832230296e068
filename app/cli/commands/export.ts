import type { Command } from "commander";
import { exportParts } from "../../contract/export.ts";
import { connectToHost } from "../connect.ts";
import { jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { print } from "../output.ts";

export function addExport(program: Command): void {
  program
    .command("export")
    .description("print a cone's conversation, and those of its scoops, as Markdown")
    .addOption(toOption())
    .addOption(jsonOption())
    .action(async ({ to, json }: Target & Listing) => {
      const host = await connectToHost();
      for await (const text of exportParts(host.call, to, json ? "json" : "markdown")) await print(text);
    });
}
