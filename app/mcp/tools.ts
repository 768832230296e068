import * as z from "zod";
import { DAY_MS } from "../contract/durations.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Approval, Scope } from "../contract/pending.ts";
import { abridged } from "../contract/wording.ts";
import type { Core } from "../engine/core.ts";
import { type Call, defineTool, type Tool, type ToolGroup } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Approve } from "../policy/approvals.ts";
import type { Catalog } from "./catalog.ts";
import { resultOf } from "./content.ts";
import { folderOf } from "./launch.ts";
import { legalSchema } from "./legal-schema.ts";
import { groupName, prefixOf, toolName } from "./names.ts";
import type { Server } from "./server.ts";

/** Of its tools' names, which every request pays for. */
const MAX_SUMMARY_CHARS = 160;
/** However much progress it reports. */
const MAX_CALL_MS = DAY_MS;

type Offered = Catalog["tools"][number];

const anyArguments = z.record(z.string(), z.unknown());

export function groupOf(server: Server, agent: string, home: Home): ToolGroup {
  const { name, config } = server;
  const names =
    server
      .catalog()
      ?.tools.map((tool) => tool.name)
      .join(", ") ?? "";
  const shown = abridged(names, MAX_SUMMARY_CHARS);
  const isOwn = config.perAgent && config.command;
  const files = isOwn ? `. It is yours alone, and its relative paths start from ${folderOf(config, agent, home)}` : "";
  return {
    name: groupName(name),
    summary: `an MCP server${shown && ` (${shown.replace(/\s+/g, " ")})`}${files}`,
    owns: (tool) => tool.startsWith(prefixOf(name)),
    async prepare({ signal }) {
      await server.use(agent, signal, async () => {});
      const instructions = server.catalog()?.instructions;
      return instructions ? `The server says of itself:\n${instructions}` : "";
    },
  };
}

/** Nothing in `full` mode. Throws where no yes would do. */
function approvalOf(
  { agent }: Call,
  server: string,
  { name: tool, readOnly }: Offered,
  input: object,
): Approval | undefined {
  if (agent.mode === "full") return undefined;
  if (agent.mode === "plan" && !readOnly) {
    throw new ParlorError(
      "refused",
      `${tool} was not called: it may change things, and this cone is in plan mode. Finish looking, then present your plan.`,
    );
  }
  const one: Scope = { type: "mcp", server, tool };
  return {
    kind: "approval",
    summary: `Call ${tool} of the MCP server ${server}`,
    reason: "MCP tools run outside the fence, and a rewind cannot undo what they do.",
    action: { type: "mcp", server, tool, input: JSON.stringify(input, null, 2) },
    // That a tool only reads is the server's own claim, so in plan mode each call is shown.
    scopes: { plan: [], ask: [one], auto: [one, { type: "mcp", server } as const] }[agent.mode],
  };
}

/** It has no `recover`, so a call that had begun when the host died is never made again. */
export function toolOf(core: Core, approve: Approve, server: Server, offered: Offered): Tool {
  const { name, description, inputSchema } = offered;
  return defineTool({
    name: toolName(server.name, name),
    description: description.trim() || name,
    group: groupName(server.name),
    input: anyArguments,
    parameters: legalSchema(inputSchema),
    effect: "change",
    async run(input, call) {
      const approval = approvalOf(call, server.name, offered, input);
      if (approval) await approve(call, approval);
      // The mode may have become plan while the card waited.
      approvalOf(call, server.name, offered, input);
      let begun: Promise<unknown> | undefined;
      const answer = await server.use(call.agent.id, call.signal, async (client) => {
        begun ??= call.begin(null);
        await begun;
        return client.callTool(
          { name, arguments: input },
          {
            signal: call.signal,
            timeout: server.config.timeoutMs,
            resetTimeoutOnProgress: true,
            maxTotalTimeout: MAX_CALL_MS,
            onprogress: ({ message, progress, total }) =>
              call.progress({ message: message && server.mask(message), done: progress, total }),
          },
        );
      });
      const result = await resultOf(answer, core.blobs);
      return { ...result, text: server.mask(result.text) };
    },
  });
}
