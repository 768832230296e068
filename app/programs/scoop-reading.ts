import type { Core } from "../engine/core.ts";
import { asksModel } from "./plan.ts";
import type { Workshop } from "./program.ts";
import type { ReplyRow } from "./program-rows.ts";

/** The slot in which a scoop has its piece. */
export const PIECE_SLOT = "piece";

/** What a scoop's answer rests on, by what it was shown and not by what it says. */
export function readingOf({ core, rows }: Workshop, scoop: string, pieceBytes: number): ReplyRow["state"] {
  if (readWithoutGap(core, scoop) >= pieceBytes) return "done";
  const programs = rows.ranBy(scoop).filter(({ plan }) => plan.some(asksModel));
  const last = programs.at(-1);
  if (last && (last.coverage ?? "partial") === "partial") return "doubtful";
  const isWhole = programs.some(
    ({ plan, coverage }) => coverage === "whole" && plan.some(({ from }) => from[0] === PIECE_SLOT),
  );
  return isWhole ? "done" : "skimmed";
}

/** How many bytes from its piece's start `env_read` has given it. */
function readWithoutGap({ agents, entries }: Core, scoop: string): number {
  const stretches = entries.walkBack(agents.get(scoop)?.head ?? null).flatMap(({ id }) => {
    const entry = entries.get(id);
    return entry.kind === "result" && entry.detail?.type === "stretch" && entry.detail.slot === PIECE_SLOT
      ? entry.detail
      : [];
  });
  return stretches
    .sort((a, b) => a.start - b.start)
    .reduce((readTo, { start, end }) => (start <= readTo ? Math.max(readTo, end) : readTo), 0);
}
