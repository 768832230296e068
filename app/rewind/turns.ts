import { distinct, unsealed } from "../contract/enclosures.ts";
import { blockIndexOf, type CallBlock, callId, replyOf, type UserBody } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Prompt } from "../contract/rewind.ts";
import type { Core } from "../engine/core.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Link, StoredReply } from "../store/entries.ts";
import type { RunRow } from "../store/runs.ts";
import { counted } from "../tools/text-size.ts";
import type { Participant, Turns } from "./participant.ts";

/** Back to the turn that holds an entry, or by a number of turns. */
export interface HowFar {
  entry?: number;
  turns?: number;
}

/** Some turns in a row. Everything here costs what they hold, however long the history before them. */
export interface Span {
  agent: AgentRow;
  /** Oldest first. */
  runs: [RunRow, ...RunRow[]];
  /** Newest first. */
  links: Link[];
}

/** The newest turns of an agent's active branch. */
export function lastTurns(core: Core, agent: AgentRow, { entry, turns = 1 }: HowFar): Span {
  const runs: RunRow[] = [];
  for (let run = core.runs.get(agent.run); run; run = core.runs.get(run.previous)) {
    runs.push(run);
    if (entry === undefined ? runs.length < turns : (run.base ?? 0) >= entry) continue;
    const links = core.entries.walkBack(agent.head, { after: run.base ?? 0 });
    if (entry !== undefined && !links.some(({ id }) => id === entry)) break;
    return { agent, runs: [run, ...runs.reverse().slice(1)], links };
  }
  if (entry !== undefined) throw new ParlorError("not-found", "That turn is no longer part of this conversation.");
  const has = runs.length === 0 ? "no turn" : `only ${counted(runs.length, "turn")}`;
  throw new ParlorError("refused", `${agent.name} has ${has} to rewind.`);
}

/** The one turn that holds an entry. */
export function turnAt(core: Core, agent: AgentRow, entry: number): Span {
  const { runs, links } = lastTurns(core, agent, { entry });
  const end = runs[1]?.base ?? Infinity;
  return { agent, runs: [runs[0]], links: links.filter(({ id }) => id <= end) };
}

/** What the user said in the first of the turns. Nothing, if a lick began it and nobody steered. */
export function promptOf(core: Core, { runs, links }: Span): Prompt {
  const said = links.filter(({ id, kind }) => kind === "user" && id <= (runs[1]?.base ?? Infinity)).reverse();
  const messages = said.map(({ id }) => core.entries.get<UserBody>(id));
  return unsealed({
    text: messages.flatMap(({ text }) => text || []).join("\n\n"),
    enclosures: distinct(messages.flatMap(({ enclosures = [] }) => enclosures)),
  });
}

export function ownCalls(core: Core, { links }: Pick<Span, "links">): string[] {
  const replies = links.flatMap(({ id, kind }) => (kind === "assistant" ? id : []));
  return core.store
    .sql<{ entry: number; block: number }>(`
      SELECT entries.id AS entry, block.key AS block FROM entries, json_each(body, '$.blocks') AS block
      WHERE entries.id IN (SELECT value FROM json_each(?)) AND block.value ->> 'type' = 'call'`)
    .all(JSON.stringify(replies))
    .map(({ entry, block }) => callId(entry, block));
}

/** Adds what the participants know to belong to these calls. */
function widen(participants: Participant[], own: Turns): Turns {
  const calls = new Set(own.calls);
  const turns = { ...own, calls };
  for (const participant of participants) for (const call of [...(participant.callsOf?.(turns) ?? [])]) calls.add(call);
  return turns;
}

export function turnsOf(core: Core, participants: Participant[], span: Span): Turns {
  const runs = span.runs.map(({ id }) => id);
  return widen(participants, { agent: span.agent, runs, calls: new Set(ownCalls(core, span)) });
}

/** Undefined once its agent has been deleted. */
export function blockOf(core: Core, call: string): CallBlock | undefined {
  const entry = replyOf(call);
  if (core.entries.ownerOf(entry) === undefined) return undefined;
  return core.entries.get<StoredReply>(entry).blocks[blockIndexOf(call)] as CallBlock;
}
