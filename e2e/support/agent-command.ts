import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Environment } from "../../app/home.ts";
import { ROOT } from "../../scripts/folders.ts";
import { type RunningCommand, watch } from "./command.ts";

export const AGENT_BIN = join(ROOT, "bin/agent.cjs");

export function startAgent(args: string[], cwd: string, env: Environment): RunningCommand {
  return watch(spawn(process.execPath, [AGENT_BIN, ...args], { cwd, env }));
}
