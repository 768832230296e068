import type { Command } from "commander";
import { callHost } from "../connect.ts";
import { folderOption, jsonOption, type Listing } from "../options.ts";
import { print, printJson, printTable, say } from "../output.ts";

export function addCones(program: Command): void {
  const cones = program
    .command("cones")
    .description("list, create, select, rename, archive or delete cones")
    .usage("[--json] | <command>");
  cones
    .command("list", { isDefault: true })
    .description("list them; * marks the active one")
    .addOption(jsonOption())
    .action(list);

  cones
    .command("new <name>")
    .description("create one with the active cone's model, and print its id")
    .addOption(folderOption("where it works (default: the active cone's folder)"))
    .addOption(jsonOption())
    .action(async (name: string, { folder, json }: Listing & { folder?: string }) => {
      const cone = await callHost("cones.create", { name, folder });
      await (json ? printJson(cone) : print(cone.id));
    });

  cones
    .command("use <cone>")
    .description("make it the active cone")
    .action(async (to: string) => {
      const { name, folder } = await callHost("cones.use", { to });
      await say(`${name} is now active, in ${folder}.`);
    });

  cones
    .command("rename <cone> <name>")
    .description("give it another name; its id stays")
    .action(async (to: string, name: string) => {
      const cone = await callHost("cones.rename", { to, name });
      await say(`${cone.id} is now called ${cone.name}.`);
    });

  cones
    .command("archive <cone>")
    .description("put it away, keeping its conversation")
    .option("--undo", "bring it back")
    .action(async (to: string, { undo }: { undo?: true }) => {
      const { name } = await callHost("cones.archive", { to, archived: !undo });
      await say(undo ? `${name} is back.` : `${name} is archived.`);
    });

  cones
    .command("delete <cone>")
    .description("delete it and its conversation for good; its folder stays")
    .action(async (to: string) => {
      await callHost("cones.delete", { to });
      await say(`${to} is deleted.`);
    });
}

async function list({ json }: Listing): Promise<void> {
  const { cones, activeCone } = await callHost("cones.list", {});
  if (json) return printJson(cones.map((cone) => ({ ...cone, active: cone.id === activeCone })));
  await printTable([
    ["", "ID", "NAME", "STATUS", "MODEL", "FOLDER"],
    ...cones.map(({ id, name, status, archived, model, folder }) => [
      id === activeCone ? "*" : "",
      id,
      name,
      archived ? "archived" : status,
      model ?? "none",
      folder,
    ]),
  ]);
}
