import type { Call, ToolResult } from "../engine/tool.ts";
import { cancel } from "../one-shots/ties.ts";
import { bookmarkAt } from "./bookmark.ts";
import type { Workshop } from "./program.ts";

export const NOT_FINISHED = "NOT FINISHED, so there is no answer.";

export const howToRedo = ({ id }: Call) =>
  `To finish it, call run_program with {"redo":"${id}"}. No piece that has its answer is paid for again.`;

/** Adds to a program's result what must commit with it: its scoops end, and what it held is let go. */
export function closing({ core, rows, desk }: Workshop, call: Call, result: ToolResult): ToolResult {
  const { agent } = call.run;
  const coverage = result.detail?.type === "program" ? result.detail.coverage : undefined;
  return {
    ...result,
    commit() {
      result.commit?.();
      for (const row of desk.oneShots.unsettledOf(agent)) if (row.tie === "kept") cancel(desk, row);
      rows.end(agent, call.id, coverage, result.status === "stopped" ? bookmarkAt(core, agent) : undefined);
    },
  };
}
