import type { Core } from "../engine/core.ts";
import { hostFacts } from "./host-facts.ts";
import { openOutbox } from "./outbox.ts";

export type Licks = ReturnType<typeof openLicks>;

/** Everything that wakes an agent without the user. Open it before the engine resumes. */
export function openLicks(core: Core) {
  const outbox = openOutbox(core);
  const facts = hostFacts(core, outbox);
  core.features.push(...outbox.features, facts.feature);
  facts.tellOfUpgrade();
  return { outbox };
}
