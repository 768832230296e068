import type { Feature } from "../engine/core.ts";
import type { ToolResult } from "../engine/tool.ts";
import type { AgentRow } from "../store/agents.ts";
import type { ChangeIntent } from "../tools/file-changes.ts";
import type { Journal } from "./journal/journal.ts";
import { toolChanges } from "./journal/tool-changes.ts";

/** A model that has not answered by now is thinking, and that time is free for indexing. */
const WARM_AFTER_MS = 30;
const FILE_TOOLS = ["write", "edit"];

/** Has the journal see every call that changes files. `foldersOf` says where an agent's commands are tracked. */
export function recording(journal: Journal, foldersOf: (agent: AgentRow) => string[]): Feature {
  const { core } = journal;
  const tools = toolChanges(journal);
  /** By agent, while its run lasts. */
  const inUse = new Map<string, string[]>();

  function use(agent: AgentRow): string[] {
    const folders = foldersOf(agent);
    inUse.set(agent.id, folders);
    return folders;
  }

  function warm(id: string) {
    const agent = core.agents.get(id);
    if (agent && !inUse.has(id)) void journal.warm(use(agent));
  }

  async function ended(result: ToolResult, ending: Promise<(() => void) | undefined>) {
    const record = await ending;
    return { ...result, commit: () => [result.commit?.(), record?.()] };
  }

  return {
    aroundRequest(request, proceed) {
      const { agent } = request.run;
      if (request.purpose !== "round" || inUse.has(agent)) return proceed(request);
      const timer = setTimeout(warm, WARM_AFTER_MS, agent);
      return proceed(request).finally(() => clearTimeout(timer));
    },

    beforeEffect(call, intent) {
      if (FILE_TOOLS.includes(call.tool)) return tools.starting(call, intent as ChangeIntent);
      if (call.tool !== "bash") return undefined;
      const { agent } = call;
      return journal.commandStarting({ call: call.id, agent: agent.id, background: false }, use(agent), call.signal);
    },

    refineResult(result, call) {
      if (FILE_TOOLS.includes(call.tool)) return ended(result, tools.ended(call.id, result));
      return call.tool === "bash" ? ended(result, journal.commandEnded(call.id)) : result;
    },

    onRunEnded({ agent }) {
      core.store.afterCommit(() => {
        inUse.delete(agent);
        journal.release([...inUse.values()].flat());
      });
    },
  };
}
