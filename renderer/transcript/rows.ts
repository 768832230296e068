import { isAskingTool } from "../../app/contract/asking.ts";
import type { Entry, ResultBody } from "../../app/contract/entries.ts";
import { gatherDecisions } from "../licks/decisions.ts";
import { isAnswer, replyRows } from "./reply-rows.ts";
import type { Row } from "./row.ts";
import { hasLapsed, isAnswered, isAside, isInput, movesOn, openerOf, turnsOf } from "./turns.ts";

export interface Layout {
  /** The run in progress. */
  liveRun: number | undefined;
  /** Entries that streamed in, oldest first. */
  streamed: number[];
  /** Keys of the rows that the reader opened. */
  opened: ReadonlySet<string>;
  /** Turns that ended after this entry stay unfolded, because someone is reading them. */
  foldThrough: number;
  /** They are no longer the agent's conversation, so nothing can be done with them. */
  dropped?: true;
}

export const streamedKey = (place: number) => `streamed-${place}`;

/** Lays out the entries. A finished turn keeps its messages, answers and notices, and folds the rest. */
export function entryRows(entries: Entry[], { liveRun, streamed, opened, foldThrough, dropped }: Layout): Row[] {
  const results = new Map<string, ResultBody>();
  for (const entry of entries) if (entry.kind === "result") results.set(entry.call, entry);
  const denied = new Set(
    entries.flatMap((entry) => (entry.kind === "settled" && !entry.answer.allowed ? entry.call : [])),
  );
  const asked = new Set(entries.filter(isAnswered).map(({ call }) => call));
  /** Its card, and then its answer, stand in its place. One that was refused before it was shown keeps its row. */
  const isQuestion = (row: Row) =>
    row.type === "call" &&
    isAskingTool(row.call.name) &&
    (asked.has(row.id) || (!row.result && row.unstarted === "waiting"));
  const decisions = gatherDecisions(entries, results);
  const places = new Map(streamed.map((id, place) => [id, streamedKey(place)]));
  const newest = liveRun === undefined && !dropped ? entries.findLast(movesOn) : undefined;
  const turns = turnsOf(entries);
  const openers = new Set(dropped ? [] : turns.map(openerOf));
  const undoable = entries.findLast((entry) => movesOn(entry) || (entry.kind === "notice" && entry.rewind));

  function rowsOf(entry: Entry): Row[] {
    const key = `entry-${entry.id}`;
    const turn = openers.has(entry) ? entry.id : undefined;
    switch (entry.kind) {
      case "user":
        return [{ type: "user", key, entry, turn }];
      case "lick":
        return [{ type: "lick", key, lick: entry.lick, decided: decisions.byLick.get(entry.lick.id), turn }];
      case "assistant":
        return replyRows(entry, {
          key: places.get(entry.id) ?? key,
          results,
          denied,
          live: entry.run === liveRun,
        }).filter((row) => row.type !== "call" || !(decisions.calls.has(row.id) || isQuestion(row)));
      case "notice":
        if (entry.rewind && !dropped)
          return [{ type: "rewind", key, id: entry.id, text: entry.text, undoable: entry === undoable }];
        return [{ type: "notice", key, text: entry.text }];
      case "agenda":
        return entry.notice ? [{ type: "notice", key, text: entry.notice }] : [];
      case "summary":
        return [{ type: "summary", key, summary: entry }];
      case "end": {
        const touched = !dropped && (entry.filesChanged > 0 || entry.unrestorable);
        const files: Row[] = touched ? [{ type: "files", key: `${key}-files`, end: entry }] : [];
        if (entry.failure)
          return [...files, { type: "failure", key, failure: entry.failure, newest: entry === newest }];
        return entry.outcome === "stopped" ? [...files, { type: "stopped", key, newest: entry === newest }] : files;
      }
      case "settled":
        if (entry.question.kind === "lick" && decisions.byLick.has(entry.question.lick)) return [];
        // What came of a plan that was only offered is plain from the next message.
        return entry.call === null && entry.question.kind === "plan" ? [] : [{ type: "settled", key, settled: entry }];
      case "result":
        return [];
    }
  }

  return turns.flatMap((turn) => {
    const end = turn.findLast((entry) => !isAside(entry));
    // What led up to a Stop or a failure stays in view until the conversation moves on.
    const finished = end?.kind === "end" && end.id <= foldThrough && (end.outcome === "done" || end !== newest);
    if (!finished || end.run === liveRun) return turn.flatMap(rowsOf);
    // With nothing to fold, the cost goes under the answer.
    if (!turn.some((entry) => entry.kind === "result"))
      return turn.flatMap(rowsOf).map((row) => (row.type === "text" && row.answer ? { ...row, cost: end.cost } : row));

    const fold: Row = { type: "fold", key: `fold-${end.id}`, end };
    const unfinished = unfinishedProgramIn(turn);
    const rows: Row[] = [];
    let folding = false;
    for (const entry of turn) {
      if (!folding && !isInput(entry)) {
        rows.push(fold);
        folding = true;
      }
      if (
        opened.has(fold.key) ||
        entry === end ||
        isInput(entry) ||
        isAside(entry) ||
        isAnswered(entry) ||
        hasLapsed(entry)
      )
        rows.push(...rowsOf(entry));
      else if (entry.kind === "assistant" && isAnswer(entry))
        rows.push(...rowsOf(entry).filter((row) => row.type !== "thinking"));
      else if (unfinished) rows.push(...rowsOf(entry).filter((row) => row.type === "call" && row.id === unfinished));
    }
    return rows;
  });
}

/** Its call stays in view: the answer may rest on it without saying that it is partial. */
function unfinishedProgramIn(turn: Entry[]): string | undefined {
  const last = turn.findLast((entry) => entry.kind === "result" && entry.detail?.type === "program");
  if (last?.kind !== "result" || last.detail?.type !== "program") return undefined;
  return (last.detail.coverage ?? "partial") === "partial" ? last.call : undefined;
}
