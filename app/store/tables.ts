import { agentsTable } from "./agents.ts";
import { callsTable } from "./calls.ts";
import { entriesTable } from "./entries.ts";
import { factsTable } from "./facts.ts";
import { inputsTable } from "./inputs.ts";
import { runsTable } from "./runs.ts";
import type { Store } from "./store.ts";
import { usageTable } from "./usage.ts";
import { waitsTable } from "./waits.ts";

export type Tables = ReturnType<typeof openTables>;

/** The engine's tables. A feature keeps the queries for its own in its folder. */
export function openTables(store: Store) {
  const agents = agentsTable(store);
  return {
    agents,
    calls: callsTable(store),
    entries: entriesTable(store),
    facts: factsTable(store),
    inputs: inputsTable(store),
    runs: runsTable(store, agents),
    usage: usageTable(store),
    waits: waitsTable(store),
  };
}
