import { type ActiveBranch, activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { estimateTokens, sum } from "../engine/size.ts";
import { windowOf } from "../engine/window.ts";
import type { AgentRow } from "../store/agents.ts";
import type { NoteBody } from "../store/entries.ts";
import { agendaAt } from "./agenda.ts";
import { startsRound } from "./compaction-plan.ts";
import type { StoredMemory } from "./memories.ts";
import { relevantTo } from "./relevance.ts";
import { verbatim } from "./verbatim.ts";

/** What one message may bring with it. The share keeps a small window for the work. */
const DELIVERY = { maxTokens: 1_500, share: 0.05 };
/** Relevance is judged by the goal and the beginnings of the newest inputs. */
const TOPIC = { inputs: 3, chars: 4_000 };

/** Notes as the model was given them. The branch is thereby the record of what it knows, through any fork or crash. */
export interface Delivery extends NoteBody {
  /** The version of each, by id; 0 for one that it was told to forget. */
  memories: Record<number, number>;
}

/** What the agent should now be told of its notes: changes to those in its window, and relevant ones that are not. */
export function dueDelivery(core: Core, agent: AgentRow, model: string, notes: StoredMemory[]): Delivery | undefined {
  const branch = activeBranch(core, agent.head);
  const told: Delivery["memories"] = {};
  for (const { id, kind } of branch.links)
    if (kind === "note") Object.assign(told, core.entries.get<Delivery>(id).memories);

  const kept = new Set(notes.map(({ id }) => id));
  const gone = Object.keys(told)
    .map(Number)
    .filter((id) => told[id] && !kept.has(id));
  const edited = notes.filter(({ id, version }) => told[id] && told[id] !== version);

  const { limit, usable } = windowOf(core, model);
  let tokensLeft = Math.min(DELIVERY.maxTokens, Math.min(limit, usable) * DELIVERY.share);
  // While they are few, all are given: a preference need share no word with the task that it bears on.
  const wanted =
    sum(notes, (note) => estimateTokens(lineOf(note))) <= tokensLeft
      ? notes
      : relevantTo(topicOf(core, agent, branch), notes);
  const fresh: StoredMemory[] = [];
  for (const [rank, note] of wanted.entries()) {
    // Those already in the window use up room too, or each message would reach further down the list.
    tokensLeft -= estimateTokens(lineOf(note));
    if (tokensLeft < 0 && rank > 0) break;
    if (!told[note.id]) fresh.push(note);
  }

  const given = [...edited, ...fresh].sort((a, b) => a.id - b.id);
  if (given.length + gone.length === 0) return undefined;
  const lines = [...given.map(lineOf), ...gone.map((id) => `- Note ${id} was deleted: disregard it.`)];
  return {
    kind: "note",
    text: `Notes kept from earlier work. They may be out of date, and the user's word comes first.\n${core.secrets.mask(lines.join("\n"))}\n`,
    memories: Object.fromEntries([...given.map(({ id, version }) => [id, version]), ...gone.map((id) => [id, 0])]),
  };
}

function lineOf({ id, text, tags, editedAt }: StoredMemory): string {
  return `- Note ${id}${editedAt === null ? "" : ", as edited"}${tags.map((tag) => ` #${tag}`).join("")}: ${text}`;
}

function topicOf(core: Core, agent: AgentRow, { links, summary }: ActiveBranch): string {
  const inputs = links.filter((link) => startsRound(link) && link.kind !== "assistant").map(({ id }) => id);
  const texts = [summary?.first, summary?.latest, ...inputs]
    .slice(-TOPIC.inputs)
    .map((id) => id && verbatim(core.entries.get(id))?.text.slice(0, TOPIC.chars));
  return [agendaAt(core, agent.head).goal, ...texts].filter(Boolean).join("\n");
}
