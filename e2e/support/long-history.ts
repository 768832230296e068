import { callId } from "../../app/contract/entries.ts";
import type { StoredBody } from "../../app/store/entries.ts";
import { openStore } from "../../app/store/store.ts";
import { openTables } from "../../app/store/tables.ts";

interface History {
  database: string;
  entries: number;
  /** What the nth round read. */
  resultOf(round: number): string;
  roundsPerTurn?: number;
}

/** Above the ids of any run that a test or a benchmark then really makes. */
const FIRST_RUN = 1_000_000;

/** Gives the first cone a long past of finished turns, compacted at the end, far quicker than playing them. */
export function writeHistory({ database, entries: count, resultOf, roundsPerTurn = 8 }: History): void {
  const store = openStore({ file: database, onEffectError() {} });
  const { entries, agents } = openTables(store);
  let [head, run, round] = [0, FIRST_RUN, 0];
  const add = (body: StoredBody) => {
    head = entries.insert(
      { agent: "cone", parent: head || null, run, at: Date.now(), estimate: 0, tokens: 0 },
      body,
    ).id;
  };

  store.transaction(() => {
    for (let turn = 1; head < count; turn++, run++) {
      add({ kind: "user", text: `Question ${turn}` });
      for (let step = 0; step < roundsPerTurn; step++, round++) {
        add({
          kind: "assistant",
          model: "",
          blocks: [{ type: "call", name: "read", input: { path: `file-${round}` } }],
        });
        add({ kind: "result", call: callId(head, 0), status: "ok", text: resultOf(round) });
      }
      add({ kind: "assistant", model: "", blocks: [{ type: "text", text: `Answer ${turn}` }] });
      add({
        kind: "end",
        outcome: "done",
        workedMs: 1,
        steps: roundsPerTurn,
        filesChanged: 0,
        cost: { usd: 0, assumedUsd: 0, requests: 0, unpriced: 0 },
      });
    }
    const carried = { prose: "Files were read.", first: 1, latest: 1, index: [] };
    add({ kind: "summary", text: carried.prose, through: head, rounds: round, mechanical: false, ...carried });
    agents.update("cone", { head });
  });
  store.close();
}
