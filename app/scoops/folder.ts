import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../home.ts";
import type { ScoopContext } from "./context.ts";
import type { Report, RequestRow } from "./request-rows.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";

// A scoop's folder mirrors rows. The files are small, and written in the tick of their commit so that they exist
// before anyone is told of them. What a crash leaves out, the next start writes.

export function ownFolder(home: Home, id: string): string {
  return join(home.root, "scoops", handleOf(id));
}

/** Only the host writes these. */
export function mirroredPaths(home: Home, id: string) {
  const own = ownFolder(home, id);
  return { metadata: join(own, "metadata.json"), reports: join(own, "reports") };
}

export function reportPath(home: Home, { id, scoop }: Pick<RequestRow, "id" | "scoop">): string {
  return join(mirroredPaths(home, scoop).reports, `${id}.md`);
}

export function mirrorScoop({ core, home }: ScoopContext, { id, name, brief, cone, state, depth }: ScoopRow): void {
  // A one-shot's folder goes when it ends.
  if (depth > 0 && state !== "live") return;
  const { metadata, reports } = mirroredPaths(home, id);
  const facts = { handle: handleOf(id), id, name, role: brief.role?.name ?? null, cone, state };
  core.store.afterCommit(() => {
    makeRealFolder(reports);
    replace(metadata, `${JSON.stringify(facts, null, 2)}\n`);
  });
}

export function fileReport({ core, home, requests }: ScoopContext, report: Report): void {
  core.store.afterCommit(() => {
    const path = reportPath(home, report);
    makeRealFolder(dirname(path));
    replace(path, `${report.report}\n`);
    core.store.commit(() => requests.update(report.id, { filed: 1 })).catch(() => {});
  });
}

/** An unfenced command may have left a link there, which must not lead the host's writes elsewhere. */
function makeRealFolder(path: string): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) return;
  if (found) rmSync(path);
  mkdirSync(path, { recursive: true });
}

/** A rename replaces a link instead of following it. */
function replace(path: string, content: string): void {
  const temporary = join(dirname(path), `.${randomUUID()}`);
  writeFileSync(temporary, content, { flag: "wx" });
  renameSync(temporary, path);
}
