// The `parlor` command: the thin clients of app/cli, and the two commands that host.
import { InvalidArgumentError } from "commander";
import { addClientCommands } from "../app/cli/program.ts";
import { createProgram, runProgram } from "../app/cli/run-program.ts";
import manifest from "../package.json" with { type: "json" };
import { addHomeCommands } from "./home-commands.ts";
import type { ServeOptions } from "./serve/serve.ts";

const MAX_PORT = 65_535;

const program = createProgram("parlor").description(manifest.description).version(manifest.version);

program
  .command("open")
  .description("open the desktop window, or say why not and serve (the default)")
  .action(async () => {
    process.exitCode = await (await import("./launch.ts")).openWindow();
  });

program
  .command("serve")
  .description("host without a window, and print the address to open in a browser")
  .option("--port <number>", "0 is any free port (default: the last one used, if it is free)", parsePort)
  .option("--host <address>", "the address to listen on (default: 127.0.0.1)", parseHost)
  .action(async (options: ServeOptions) => {
    process.exitCode = await (await import("./launch.ts")).serveWindow(options);
  });

addClientCommands(program);
addHomeCommands(program);

function parsePort(typed: string): number {
  if (!/^\d+$/.test(typed) || Number(typed) > MAX_PORT)
    throw new InvalidArgumentError(`A port is a whole number from 0 to ${MAX_PORT}.`);
  return Number(typed);
}

/** An empty one, from an unset shell variable, would listen on every address. */
function parseHost(typed: string): string {
  if (typed.trim() === "") throw new InvalidArgumentError("Name an address, such as 127.0.0.1.");
  return typed;
}

const args = process.argv.slice(2);
// Not awaited: the build is CommonJS.
void runProgram(program, args.length > 0 ? args : ["open"]).then((code) => process.exit(code));
