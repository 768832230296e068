import { mkdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, dirname, join, resolve } from "node:path";
import type { Environment, Home } from "../home.ts";
import { quoted } from "../shell/quoted.ts";

/** Each command's script in the package's `bin`, and the words that come first. */
const COMMANDS = {
  agent: ["agent.cjs"],
  subagent: ["subagent.cjs"],
  cost: ["parlor.cjs", "cost"],
  models: ["parlor.cjs", "models"],
};

/** Two folders up, from this source file and from a build alike. A packaged app has `bin` outside its archive. */
const PACKAGE = join(import.meta.dirname, "../..").replace(/\.asar$/, ".asar.unpacked");

/** What the commands run from. */
export function programFolders(env: Environment): string[] {
  const dist = env.PARLOR_DIST && resolve(env.PARLOR_DIST);
  // A build's own `bin` is a link to the package's.
  return [dirname(process.execPath), join(dist || PACKAGE, "bin"), dist || join(PACKAGE, "dist")];
}

/** Puts the commands first on PATH, which Windows may spell in any case. */
export function withShims(env: Environment, home: Home): Environment {
  const name = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return { ...env, [name]: [home.bin, ...(env[name] ? [env[name]] : [])].join(delimiter) };
}

/**
 * Writes the commands that shells find on PATH. They run on whatever runs this host, so the machine needs no Node,
 * and they name its home, so they reach this host whatever a start-up file exports. They hold no token.
 */
export async function installShims(home: Home, env: Environment): Promise<void> {
  const dist = env.PARLOR_DIST && resolve(env.PARLOR_DIST);
  const variables = Object.entries({
    PARLOR_HOME: home.root,
    ...(dist && { PARLOR_DIST: dist }),
    ...("electron" in process.versions && { ELECTRON_RUN_AS_NODE: "1" }),
  });
  await mkdir(home.bin, { recursive: true });

  const files = Object.entries(COMMANDS).flatMap(([name, [script = "", ...words]]) => {
    const command = [process.execPath, join(dist || PACKAGE, "bin", script), ...words];
    const posix = { name, text: forShell(variables, command) };
    return process.platform === "win32" ? [posix, { name: `${name}.cmd`, text: forCmd(variables, command) }] : posix;
  });
  await Promise.all(
    files.map(async ({ name, text }) => {
      const path = join(home.bin, name);
      if ((await readFile(path, "utf8").catch(() => "")) !== text) await writeFile(path, text, { mode: 0o755 });
    }),
  );
}

function forShell(variables: [string, string][], command: string[]): string {
  const assignments = variables.map(([name, value]) => `${name}=${quoted(value)}`).join(" ");
  return `#!/bin/sh\nexport ${assignments}\nexec ${command.map(quoted).join(" ")} "$@"\n`;
}

function forCmd(variables: [string, string][], command: string[]): string {
  const literal = (text: string) => `"${text.replaceAll("%", "%%")}"`;
  const assignments = variables.map(([name, value]) => `set ${literal(`${name}=${value}`)}`);
  const script = ["setlocal", ...assignments, `${command.map(literal).join(" ")} %*`, ""].join("\r\n");
  // cmd reads each line in the console's code page, and this file is UTF-8.
  return `@echo off\r\n${/\P{ASCII}/u.test(script) ? "chcp 65001 >nul\r\n" : ""}${script}`;
}
