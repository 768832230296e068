import * as z from "zod";
import { rootScopeId } from "../budgets/scopes.ts";
import { unlessAborted } from "../deadline.ts";
import type { Feature } from "../engine/core.ts";
import { RunHalted } from "../engine/failures.ts";
import { defineTool } from "../engine/tool.ts";
import { SLOT_GROUP } from "../slots/slot.ts";
import { allowanceOf, rootAbove } from "./allowance.ts";
import { returnTo } from "./bookmark.ts";
import { closing, howToRedo, NOT_FINISHED } from "./closing.ts";
import { PLAN_DESCRIPTION, PLAN_PARAMETERS } from "./plan.ts";
import type { Workshop } from "./program.ts";
import { programRows } from "./program-rows.ts";

/** `run_program`. All that runs one is loaded with the first. */
export function programs(parts: Omit<Workshop, "rows" | "allowances">): Feature {
  const { core, accounts } = parts;
  const rows = programRows(core.store);
  const shop: Workshop = { ...parts, rows, allowances: new Map() };

  const tools = [
    defineTool({
      name: "run_program",
      description: PLAN_DESCRIPTION,
      group: SLOT_GROUP,
      parameters: PLAN_PARAMETERS,
      // The plan's own check reports every problem at once, which a failed parse would forestall.
      input: z.object({ steps: z.unknown().optional(), redo: z.unknown().optional() }),
      // One at a time, so that the limits of one program are the agent's too.
      effect: "change",
      run: async (request, call) => (await import("./run.ts")).runProgram(shop, request, call),
      async recover(_request, _intent, call) {
        if (call.run.state !== "stopping") return undefined;
        return closing(shop, call, { status: "stopped", text: `${NOT_FINISHED} It was stopped.\n${howToRedo(call)}` });
      },
    }),
  ];

  return {
    tools: () => tools,

    /** The rounds of a scoop that was given a piece count among its program's calls. */
    beforeRound({ agent, signal }) {
      const root = rootAbove(shop, agent.id);
      if (!root) return undefined;
      return allowanceOf(shop, root, signal)
        .then((allowance) => unlessAborted(signal, allowance.take()))
        .catch(() => Promise.reject(new RunHalted({ outcome: "stopped" })));
    },

    onSettled({ agent, call, question }, { allowed }) {
      if (question.kind !== "program" || !allowed || call === null) return;
      const more = question.allows - rows.cost(call).requests;
      rows.allow(call, question.allows);
      // Calls that the user has agreed to are no sign of going in circles.
      const run = core.runs.latest(agent);
      if (run) accounts.ledger.approveTurns(rootScopeId(run.root), more);
    },

    onReopened(run) {
      const bookmark = rows.bookmarkOf(run.agent);
      if (bookmark) returnTo(core, run, bookmark);
    },
  };
}
