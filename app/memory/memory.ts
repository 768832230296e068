import type { Core, Feature } from "../engine/core.ts";
import { openTextIndex } from "../search/text-index.ts";
import { agendaFeature } from "./agenda.ts";
import { createCompactor } from "./compactor.ts";
import { recallTool } from "./recall.ts";
import { openRemembering } from "./remember.ts";
import { windowGuard } from "./window-guard.ts";

export type AgentMemory = ReturnType<typeof openMemory>;

/** All that lets work outlast a model's window: compaction, recall, the agenda and notes. */
export function openMemory(core: Core) {
  const index = openTextIndex(core);
  const remembering = openRemembering(core);
  const compactor = createCompactor(core, remembering.onCompacted);
  const recall = recallTool(core, index);
  // Notes come after the guard, so that those which a compaction has just replaced are given again.
  const features: Feature[] = [
    windowGuard(core, compactor),
    { ...index.feature, tools: () => [recall] },
    agendaFeature(core),
    remembering.feature,
  ];
  return {
    index,
    compactor,
    memories: remembering.memories,
    features,
    onCompacted: remembering.onCompacted,
    close: async () => void (await Promise.all([compactor.close(), index.close()])),
  };
}
