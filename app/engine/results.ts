import { callId } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { CallRow } from "../store/calls.ts";
import type { Core } from "./core.ts";
import type { ToolResult } from "./tool.ts";
import { append } from "./transcript.ts";
import { denyParked } from "./waits.ts";

export const INTERRUPTED: ToolResult = {
  status: "error",
  text: "Interrupted: Parlor stopped while this call was running, so it may have partly run. It was not repeated. Check its effects before you run it again.",
};

export const NOT_RUN: ToolResult = { status: "stopped", text: "Stopped before it ran." };

export function storeResult(core: Core, call: CallRow, result: ToolResult): void {
  const { text, images, detail, status = "ok" } = decided(core, result);
  const id = callId(call.entry, call.block);
  // A call that no longer needed its answer, after a restart say, must not leave the card behind.
  denyParked(core, call.agent, { by: "expiry" }, id);
  result.commit?.();
  core.calls.close(call);
  append(core, call.agent, { kind: "result", call: id, text, images, detail, status }, call);
}

function decided(core: Core, result: ToolResult): ToolResult {
  try {
    return result.decide ? { ...result, text: core.store.transaction(result.decide) } : result;
  } catch (error) {
    if (!(error instanceof ParlorError) || error.code === "storage") throw error;
    return { status: "error", text: error.message };
  }
}

export function closeOpenCalls(core: Core, agent: string, unbegun = NOT_RUN): void {
  for (const call of core.calls.open(agent)) storeResult(core, call, call.intent === null ? unbegun : INTERRUPTED);
}
