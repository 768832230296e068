import { isZone } from "../contract/zones.ts";
import type { Feature } from "../engine/core.ts";
import type { ToolResult } from "../engine/tool.ts";
import type { ChangeIntent } from "../tools/file-changes.ts";
import type { Journal } from "./journal/journal.ts";
import { toolChanges } from "./journal/tool-changes.ts";
import type { TrackedFolders } from "./tracked-folders.ts";

/** A model that has not answered by now is thinking, and that time is free for indexing. */
const WARM_AFTER_MS = 30;
const FILE_TOOLS = ["write", "edit"];
/** These do not say beforehand which files they change. `act` saves licks through the window. */
const SURVEYED_TOOLS = ["bash", "act"];

/** Has the journal see every call that changes files. A zone's turns cannot be rewound, so it is left out. */
export function recording(journal: Journal, folders: TrackedFolders): Feature {
  const { core } = journal;
  const tools = toolChanges(journal);

  async function warm(id: string) {
    const agent = core.agents.get(id);
    if (agent && !folders.isInUse(id)) await journal.warm(folders.of(agent));
  }

  async function ended(result: ToolResult, ending: Promise<(() => void) | undefined>) {
    const record = await ending;
    return { ...result, commit: () => [result.commit?.(), record?.()] };
  }

  return {
    aroundRequest(request, proceed) {
      const { agent } = request.run;
      if (request.purpose !== "round" || isZone(agent) || folders.isInUse(agent)) return proceed(request);
      const timer = setTimeout(() => warm(agent).catch((error) => core.log("Indexing failed.", error)), WARM_AFTER_MS);
      return proceed(request).finally(() => clearTimeout(timer));
    },

    beforeEffect(call, intent) {
      if (FILE_TOOLS.includes(call.tool)) return tools.starting(call, intent as ChangeIntent);
      if (!SURVEYED_TOOLS.includes(call.tool) || isZone(call.agent.id)) return undefined;
      const { agent } = call;
      return journal.commandStarting(
        { call: call.id, agent: agent.id, background: intent !== null },
        folders.of(agent),
        call.signal,
      );
    },

    refineResult(result, call) {
      if (FILE_TOOLS.includes(call.tool)) return ended(result, tools.ended(call.id, result));
      void result.outlasts?.then(() => journal.finish(call.id));
      return SURVEYED_TOOLS.includes(call.tool) && !result.outlasts
        ? ended(result, journal.commandEnded(call.id))
        : result;
    },

    onRunEnded({ agent }) {
      core.store.afterCommit(() => journal.release(folders.release(agent)));
    },
  };
}
