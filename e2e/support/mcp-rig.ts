import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { McpServer } from "../../app/contract/mcp.ts";
import { type Rig, type RigOptions, startRig } from "./in-process.ts";
import { oddServer } from "./mcp.ts";

export function scratchServer(manner?: Parameters<typeof oddServer>[1]) {
  const folder = mkdtempSync(join(tmpdir(), "parlor-mcp-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return oddServer(join(folder, "record"), manner);
}

/** Looks again each time the host says that a server has changed. */
export async function untilMcp(rig: Rig, isSo: (servers: McpServer[]) => unknown): Promise<void> {
  while (!(await isSo(await rig.call("mcp.list", {})))) await rig.event(({ type }) => type === "mcp");
}

/** In `full` mode, unless the settings say otherwise. */
export async function startMcpRig(mcpServers: object, { settings, ...options }: RigOptions = {}) {
  const rig = await startRig({ ...options, settings: { mode: "full", mcpServers, ...settings } });

  /** Starts a turn that makes this one call. */
  function begin(name: string, input: object = {}) {
    rig.model.script({ thinking: "Which tool?", calls: [{ name, input }] });
    return rig.send("Go");
  }

  async function resultOf(input: number) {
    await rig.outcome(input);
    return (await rig.entries()).findLast((entry) => entry.kind === "result");
  }

  return {
    ...rig,
    begin,
    resultOf,
    use: async (name: string, input?: object) => resultOf(await begin(name, input)),
    listed: () => rig.model.requests.at(-1)?.tools.filter((name) => name.startsWith("mcp__")),
  };
}
