import { useState } from "react";
import { Virtualizer } from "virtua";
import type { Agent } from "../../app/contract/agents.ts";
import type { EntryPage } from "../../app/contract/events.ts";
import { call } from "../host/connection.ts";
import { RowView } from "../transcript/row-view.tsx";
import { entryRows } from "../transcript/rows.ts";
import { Button } from "../ui/button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { useLoaded } from "../ui/use-loaded.ts";

/** The branch that a rewind left, to read. */
export function DroppedTurns({ agent, notice }: { agent: Agent; notice: number }) {
  const { value: newest, error } = useLoaded(() => call("rewind.dropped", { notice }));
  const [longer, setLonger] = useState<EntryPage>();
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const page = longer ?? newest;
  if (!page) return <p className="p-4 text-muted text-sm">{error ?? "Loading…"}</p>;

  async function loadEarlier({ entries, earlier }: EntryPage) {
    const before = await attempt(call("rewind.dropped", { notice, from: earlier ?? undefined }));
    if (before) setLonger({ ...before, entries: [...before.entries, ...entries] });
  }

  const rows = entryRows(page.entries, {
    liveRun: undefined,
    streamed: [],
    opened,
    foldThrough: Infinity,
    dropped: true,
  });
  return (
    <>
      {page.earlier !== null && (
        <Button size="small" className="mx-auto mt-3 shrink-0" onClick={() => loadEarlier(page)}>
          Show earlier
        </Button>
      )}
      <section
        aria-label="Their messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto pb-4 -outline-offset-2"
      >
        <Virtualizer data={rows}>
          {(row) => (
            <RowView
              key={row.key}
              row={row}
              agent={agent}
              open={opened.has(row.key)}
              onToggle={() => setOpened(opened.symmetricDifference(new Set([row.key])))}
            />
          )}
        </Virtualizer>
      </section>
    </>
  );
}
