import * as z from "zod";
import { THINKING_LEVELS } from "../contract/choices.ts";
import { admit, type Invocation } from "../engine/handles.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import type { Policy } from "../policy/policy.ts";
import { approveDrop } from "./confirm-drop.ts";
import type { ScoopContext } from "./context.ts";
import { announce, demandLive, demandScoop, dropScoop, findScoop, request } from "./life.ts";
import type { Orders } from "./orders.ts";
import { describeReports } from "./report-text.ts";
import { takeKept } from "./reports.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";
import { beginWait, isWorking } from "./waits.ts";

const MAX_NAMES = 256;
const scoop_names = z.array(z.string()).min(1).max(MAX_NAMES);
const texts = z.array(z.string()).max(MAX_NAMES).optional();
const amount = z.number().positive().optional();

const handles = (scoops: ScoopRow[]) => scoops.map(({ id }) => handleOf(id)).join(", ");

/** A cone's tools. Each does its work in the transaction that stores its result, and so exactly once. */
export function scoopTools(context: ScoopContext, orders: Orders, policy: Policy, onWait: () => void): Tool[] {
  const { core, scoops } = context;

  function atomically(call: Call, work: (by: Invocation, cone: string) => string): ToolResult {
    return {
      text: "",
      decide() {
        admit(core, call.invocation);
        return work(call.invocation, call.run.agent);
      },
    };
  }

  /** Unknown names are reported, and do not fail the call. */
  function onEach(call: Call, names: string[], work: (found: ScoopRow[], by: Invocation, cone: string) => string) {
    return atomically(call, (by, cone) => {
      const found = new Map(
        names.flatMap((name) => findScoop(context, cone, name) ?? []).map((scoop) => [scoop.id, scoop]),
      );
      const unknown = names.filter((name) => !findScoop(context, cone, name));
      const said = found.size > 0 ? [work([...found.values()], by, cone)] : [];
      return [...said, ...(unknown.length > 0 ? [`Unknown scoops: ${unknown.join(", ")}.`] : [])].join("\n\n");
    });
  }

  function setMuted(found: ScoopRow[], muted: 0 | 1, by: Invocation) {
    for (const { id, state } of found) {
      if (state !== "live") continue;
      scoops.setMuted(id, muted, by.cause);
      announce(context, id);
    }
  }

  return [
    defineTool({
      name: "scoop_scoop",
      description:
        "Start a scoop; its report comes as a lick. By default it sees your folder and writes only its own, shared/ and temp. Each path list replaces its default.",
      input: z.object({
        name: z.string(),
        prompt: z.string().optional(),
        role: z.string().optional(),
        model: z.string().optional(),
        thinking: z.enum(THINKING_LEVELS).optional(),
        visiblePaths: texts,
        writablePaths: texts,
        allowedCommands: texts,
        mcp: texts,
        network: z.boolean().optional(),
        budget: z.strictObject({ usd: amount, tokens: amount, turns: amount, ms: amount }).optional(),
      }),
      effect: "store",
      async run({ prompt, ...wishes }, call) {
        const start = await orders.take(call.agent, wishes, call);
        return atomically(call, (by) => {
          const scoop = start(by);
          if (!prompt?.trim()) return `Started ${handleOf(scoop.id)}. It is idle until you feed it.`;
          request(context, by, scoop, prompt);
          return `Started ${handleOf(scoop.id)}.`;
        });
      },
    }),

    defineTool({
      name: "feed_scoop",
      description: "Give a scoop another request. It remembers the earlier ones.",
      input: z.object({ scoop_name: z.string(), prompt: z.string() }),
      effect: "change",
      run: async ({ scoop_name, prompt }, call) =>
        atomically(call, (by, cone) => {
          const scoop = demandScoop(context, cone, scoop_name);
          const isQueued = request(context, by, scoop, prompt).status() === "queued";
          return `${handleOf(scoop.id)} ${isQueued ? "will take it after its present work" : "has it"}.`;
        }),
    }),

    defineTool({
      name: "drop_scoop",
      description: "End a scoop. Its folder stays.",
      input: z.object({ scoop_name: z.string() }),
      effect: "change",
      async run({ scoop_name }, call) {
        const { id } = demandScoop(context, call.run.agent, scoop_name);
        await approveDrop(context, policy, call, id);
        return atomically(call, (by, cone) => {
          const scoop = demandScoop(context, cone, id);
          demandLive(scoop);
          dropScoop(context, by, scoop);
          return `Dropped ${handleOf(scoop.id)}.`;
        });
      },
    }),

    defineTool({
      name: "list_scoops",
      description: "List your live scoops.",
      input: z.object({}),
      effect: "read",
      async run(_, call) {
        const lines = scoops.live(call.run.agent).map(({ id, name, brief, muted }) => {
          const state = `${isWorking(context, id) ? "working" : "idle"}${muted ? ", muted" : ""}`;
          return [handleOf(id), name, brief.role?.name ?? "-", state].join("\t");
        });
        return { text: lines.join("\n") || "No scoop is live." };
      },
    }),

    defineTool({
      name: "scoop_mute",
      description: "Hold back scoops' completions. Failures still arrive.",
      input: z.object({ scoop_names }),
      effect: "change",
      run: async (input, call) =>
        onEach(call, input.scoop_names, (found, by) => {
          setMuted(found, 1, by);
          return `Muted ${handles(found)}.`;
        }),
    }),

    defineTool({
      name: "scoop_unmute",
      description: "Unmute scoops, and get what was held back.",
      input: z.object({ scoop_names }),
      effect: "change",
      run: async (input, call) =>
        onEach(call, input.scoop_names, (found, by, cone) => {
          setMuted(found, 0, by);
          const unawaited = found.filter(({ id }) => !context.waits.on(id).some(({ agent }) => agent === cone));
          const reports = unawaited.flatMap((scoop) =>
            describeReports(context, scoop, takeKept(context, scoop.id, cone, by.cause)),
          );
          return [`Unmuted ${handles(found)}.`, ...reports].join("\n\n");
        }),
    }),

    defineTool({
      name: "scoop_wait",
      description: "Get these scoops' results as one lick when all are done, or at the timeout. Returns at once.",
      input: z.object({ scoop_names, timeout_ms: z.int().nonnegative().optional() }),
      effect: "change",
      run: async ({ scoop_names, timeout_ms }, call) =>
        onEach(call, scoop_names, (found, by, cone) => {
          beginWait(context, cone, by, found, timeout_ms === undefined ? null : core.clock.now() + timeout_ms);
          core.store.afterCommit(onWait);
          return `Waiting for ${handles(found)}. One scoop-wait lick brings the results; end your turn if nothing else is left.`;
        }),
    }),
  ];
}
