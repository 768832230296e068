import { firstFew } from "../contract/wording.ts";
import type { Core } from "../engine/core.ts";
import { isMcp } from "../roles/tools.ts";
import { shortCommand } from "./describe-files.ts";
import type { Journal } from "./journal/journal.ts";
import { blockOf, type Span } from "./turns.ts";

const MAX_NAMED = 3;
/** A Git command that changes a repository, with any options before it. Scripts that run one are not seen. */
const GIT_WRITE =
  /\bgit\s+(?:-[Cc]\s+\S+\s+|-\S+\s+)*(?:add|am|checkout|cherry-pick|clone|commit|init|merge|mv|pull|push|rebase|reset|revert|rm|stash|switch|tag)(?![\w-])[^;&|\n]*/g;

/** Sentences on what these calls did that no rewind can reach. */
export function lastingEffects(core: Core, calls: Iterable<string>): string[] {
  const found = new Map<string, Set<string>>();
  const note = (kind: string, name: string) => found.set(kind, (found.get(kind) ?? new Set()).add(name));
  for (const call of calls) {
    const { name = "", input } = blockOf(core, call) ?? {};
    const { command, url, network, writable, unsandboxed } = (input ?? {}) as Record<string, unknown>;
    if (isMcp(name)) note("Calls to MCP servers", name.slice("mcp__".length).replace("__", ": "));
    if (name === "web_fetch") note("Web requests", URL.parse(String(url))?.host ?? "an address");
    if (name !== "bash" || typeof command !== "string") continue;
    for (const [git] of command.matchAll(GIT_WRITE)) note("Commits and other changes in Git", shortCommand(git));
    if (typeof writable === "string" && !writable.endsWith(".git") && !unsandboxed)
      note("Changes in a further folder, unless it was always allowed", shortCommand(command));
    if (unsandboxed) note("Whatever was done outside the sandbox", shortCommand(command));
    else if (network) note("Whatever was sent over the network", shortCommand(command));
  }
  return [...found].map(([kind, names]) => `${kind}: ${firstFew([...names], MAX_NAMED)}.`);
}

/** Sentences on what these calls may have done to files that the journal does not hold. */
export function gapsIn({ core, changes }: Journal, { links }: Span, calls: ReadonlySet<string>): string[] {
  const gaps = changes.gapsOf(calls).map(({ sentence }) => sentence);
  const forgotUntil = core.facts.get("journalForgotUntil");
  const firstResult = forgotUntil === undefined ? undefined : links.findLast(({ kind }) => kind === "result");
  if (firstResult && core.entries.get(firstResult.id).at <= (forgotUntil ?? 0)) {
    gaps.push("The journal no longer reaches back this far, so some changes to files may be missing here.");
  }
  return gaps;
}
