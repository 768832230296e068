import { findAgent } from "../cones/cones.ts";
import type { ContextParts } from "../contract/context.ts";
import { ParlorError } from "../contract/errors.ts";
import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { RunHalted } from "../engine/failures.ts";
import { IMAGE_TOKENS, imagesIn, sum, tokensOf } from "../engine/size.ts";
import { windowOf } from "../engine/window.ts";
import type { AgentRow } from "../store/agents.ts";
import { isOpen } from "../store/runs.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function contextHandlers({ core, memory: { compactor } }: Services): HandlersOf<"context"> {
  return {
    "context.breakdown"({ to }) {
      const agent = findAgent(core, to);
      const window = agent.model === null ? undefined : windowOf(core, agent.model);
      return {
        parts: partsOf(core, agent),
        window: window && Number.isFinite(window.size) ? window.size : null,
        compacts: Number.isFinite(window?.limit),
      };
    },

    async "context.compact"({ to }) {
      const { id, head, model } = findAgent(core, to);
      const tokensBefore = core.entries.tokensAt(head);
      const summaryOf = () => activeBranch(core, findAgent(core, id).head).summary?.id;
      const before = summaryOf();
      const written = model && compactor.start(id, Math.min(tokensBefore, windowOf(core, model).limit));
      if (!written) return { outcome: "too-short", tokensBefore, tokensAfter: tokensBefore };
      await written.catch((error) => {
        if (error instanceof RunHalted) throw new ParlorError("refused", error.message);
        throw error?.name === "AbortError" ? new ParlorError("refused", "The compaction was stopped.") : error;
      });
      await compactor.land(id, "if idle");
      const tokensAfter = core.entries.tokensAt(findAgent(core, id).head);
      if (summaryOf() !== before) return { outcome: "compacted", tokensBefore, tokensAfter };
      if (isOpen(core.runs.latest(id))) return { outcome: "waiting", tokensBefore, tokensAfter };
      throw new ParlorError("refused", "The conversation was rewound meanwhile, so its summary was not used.");
    },
  };
}

function partsOf(core: Core, { head }: AgentRow): ContextParts {
  const { contexts, summary, links } = activeBranch(core, head);
  const parts = {
    instructions: contexts[0] ? tokensOf(contexts[0]) : 0,
    summary: summary ? tokensOf(summary) : 0,
    messages: 0,
    results: 0,
    images: 0,
  };
  for (const { id, kind, estimate } of links) {
    const images = estimate < IMAGE_TOKENS ? 0 : Math.min(estimate, imagesIn(core.entries.get(id)) * IMAGE_TOKENS);
    parts.images += images;
    parts[kind === "result" ? "results" : "messages"] += estimate - images;
  }
  const scale = core.entries.tokensAt(head) / (sum(Object.values(parts), (tokens) => tokens) || 1);
  for (const name of Object.keys(parts) as (keyof ContextParts)[]) parts[name] = Math.round(parts[name] * scale);
  return parts;
}
