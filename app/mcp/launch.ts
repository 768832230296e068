import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, type Home, outputsOf, resolveTyped } from "../home.ts";
import { withoutSecrets } from "../shell/environment.ts";
import { checkWorkingFolder } from "../shell/working-folder.ts";
import type { ServerConfig } from "./config.ts";

/** What any program needs to find its files, its language and the screen. Nothing else is inherited. */
const BASICS = new RegExp(
  `^(${`PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LC_\\w+ DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR
    APPDATA LOCALAPPDATA COMSPEC HOMEDRIVE HOMEPATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES.*
    SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`.replace(/\s+/g, "|")})$`,
  "i",
);

/**
 * A server runs outside the fence, so never by default in a folder that an agent can write: `npx` would run what it
 * found there. An agent's own server works where that agent can read what it leaves.
 */
export function folderOf({ cwd }: ServerConfig, agent: string, home: Home): string {
  if (cwd) return resolveTyped(cwd, home.user, home);
  return agent ? outputsOf(home, agent) : join(home.private, "mcp");
}

export async function launchOf(config: ServerConfig, agent: string, home: Home, user: Environment) {
  const { command = "", args, env } = config;
  const cwd = folderOf(config, agent, home);
  if (config.cwd) checkWorkingFolder(cwd);
  else await mkdir(cwd, { recursive: true });
  const basics = Object.entries(withoutSecrets(user, [])).filter(([name]) => BASICS.test(name));
  const program = command.startsWith("~") ? resolveTyped(command, cwd, home) : command;
  return { command: program, args, cwd, env: { ...Object.fromEntries(basics), ...env } };
}
