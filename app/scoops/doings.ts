import type { CallBlock } from "../contract/entries.ts";
import type { HostEvent } from "../contract/events.ts";
import type { Doing } from "../contract/scoops.ts";
import type { Core } from "../engine/core.ts";
import type { StoredReply } from "../store/entries.ts";
import { isOpen, type RunRow } from "../store/runs.ts";

/** However many scoops are busy, windows get one event in this time. Nobody reads a rail faster. */
const BATCH_MS = 250;
/** More than a row of the rail can show. */
const FIELD_CHARS = 120;

/** What each working scoop is doing, for the rail. While nobody watches, nothing is read or sent. */
export function openDoings(core: Core) {
  const watchers = new Set<(event: HostEvent) => void>();
  const changed = new Set<string>();
  let batch: NodeJS.Timeout | undefined;

  function doingOf(run: RunRow): Doing {
    const { agent, reply } = run;
    const [open] = core.calls.open(agent);
    const blocks = reply === null ? [] : core.entries.get<StoredReply>(open?.entry ?? reply).blocks;
    const block = open ? blocks[open.block] : blocks.findLast(({ type }) => type === "call");
    const call = block?.type === "call" ? { ...briefly(block), done: !open } : undefined;
    const { startedAt, waitsFor, retry } = core.activities.of(run).snapshot();
    return { startedAt, waitsFor, retrying: retry !== null, call };
  }

  function describe(runs: (RunRow | undefined)[]): Record<string, Doing> {
    return Object.fromEntries(runs.filter(isOpen).map((run) => [run.agent, doingOf(run)]));
  }

  function send() {
    const agents = [...changed];
    changed.clear();
    batch = undefined;
    if (watchers.size === 0) return;
    const doings = describe(agents.map(core.runs.latest));
    for (const watcher of watchers) watcher({ type: "doings", doings });
  }

  function note(agent: string): void {
    if (watchers.size === 0 || !core.agents.get(agent)?.cone) return;
    changed.add(agent);
    batch ??= setTimeout(send, BATCH_MS);
  }

  core.features.add({
    beforeRound: ({ agent }) => note(agent.id),
    beforeEffect: ({ agent }) => note(agent.id),
  });
  core.activities.onWaiting(note);

  return {
    now: () => describe(core.runs.open().filter(({ agent }) => core.agents.get(agent)?.cone)),
    watch(watcher: (event: HostEvent) => void): () => void {
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
    close() {
      watchers.clear();
      clearTimeout(batch);
    },
  };
}

function briefly({ name, input }: CallBlock) {
  const fields = Object.entries(Object(input)).flatMap(([key, value]) =>
    typeof value === "string" ? [[key, value.slice(0, FIELD_CHARS).toWellFormed()]] : [],
  );
  return { name, input: Object.fromEntries(fields) };
}
