import { sep } from "node:path";
import { formatBytes } from "../contract/format-bytes.ts";
import type { FileChange, FileChanges, FileDiff } from "../contract/rewind.ts";
import { abridged } from "../contract/wording.ts";
import type { Core } from "../engine/core.ts";
import { realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";
import { describeChange } from "../tools/describe-change.ts";
import { isBinary } from "../tools/encoding.ts";
import type { Planned, Touched } from "./file-plan.ts";
import { isWithin, readable, toBytePath } from "./journal/byte-path.ts";
import { MAX_FILE_BYTES } from "./journal/disk.ts";
import type { Journal } from "./journal/journal.ts";
import { ABSENT, contentOf, isFolder, isLink, modeOf, type Version } from "./journal/version.ts";
import { blockOf } from "./turns.ts";

/** More than anyone reads, and still a small message. */
const MAX_FILES_LISTED = 2000;
const MAX_SUSPECTS_NAMED = 3;
const MAX_COMMAND_CHARS = 60;

const ORDER: FileChange["status"][] = ["mergeable", "doubtful", "conflict", "clean", "restored", "untracked"];

const REASONS: Record<NonNullable<Planned["why"]>, string> = {
  since: "It has been changed since.",
  between: "Somebody else changed it in between.",
  "no-folder": "Its folder is gone.",
  lost: "Its earlier content is no longer in the journal.",
  shared: "It changed while another command was running too:",
  background: "It changed while a command ran in the background, so the change may be yours:",
  timing: "Parlor did not see exactly when it changed, so the change may be yours.",
  "moved-in": "It was moved here from a place that is not tracked, so this may be the only copy.",
  "only-copy": "It was renamed and cannot have its old name back, so this is the only copy.",
  ignored: "What commands do to ignored files is not tracked.",
  large: `Files over ${formatBytes(MAX_FILE_BYTES)} are not tracked.`,
  room: "It is not tracked, because its folder holds more than the journal has room for.",
  unreadable: "It could not be read.",
  special: "Pipes, sockets and devices are not tracked.",
  hidden: "Agents may not read it, so Parlor keeps no copy.",
  git: "Git's own files are never touched.",
};

/** Returns how an agent's user would name a path. */
export function pathsFor({ folder }: Pick<AgentRow, "folder">): (path: string) => string {
  const inside = toBytePath(realOrSame(folder));
  return (path) => readable(isWithin(inside, path) ? path.slice(inside.length + sep.length) || "." : path);
}

export function shortCommand(command: string): string {
  const line = command.trim().replace(/\s+/g, " ").replaceAll("`", "'");
  return `\`${abridged(line, MAX_COMMAND_CHARS)}\``;
}

export function reasonFor(core: Core, { why, changes }: Planned): string | undefined {
  if (why !== "shared" && why !== "background") return why && REASONS[why];
  const doubted = changes.flatMap(({ suspects }) => (suspects.length > 1 || suspects[0]?.background ? suspects : []));
  const suspects = [...new Map(doubted.map(({ call, agent }) => [call, agent]))];
  const names = suspects.slice(0, MAX_SUSPECTS_NAMED).map(([call, agent]) => {
    const { command = "a command" } = (blockOf(core, call)?.input ?? {}) as { command?: string };
    return `${shortCommand(command)} (${core.agents.get(agent)?.name ?? "a deleted agent"})`;
  });
  const rest = suspects.length - names.length;
  return `${REASONS[why]} ${names.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}.`;
}

export interface Listed extends Touched {
  planned: Planned | undefined;
  diff: FileChange["diff"];
}

export function describeFiles(core: Core, agent: AgentRow, all: Listed[]): Omit<FileChanges, "gaps"> {
  const shown = pathsFor(agent);
  const statusOf = ({ planned }: Listed) => planned?.status ?? "restored";
  const sorted = all.toSorted((a, b) => ORDER.indexOf(statusOf(a)) - ORDER.indexOf(statusOf(b)));
  const files = sorted.slice(0, MAX_FILES_LISTED).map((listed): FileChange => {
    const { path, before, after, planned, diff } = listed;
    const status = statusOf(listed);
    const present = after === ABSENT ? before : after;
    const isMode = contentOf(before) === contentOf(after) && status !== "untracked" && before !== after;
    return {
      key: path,
      path: shown(path),
      kind: isFolder(present) ? "folder" : isLink(present) ? "link" : "file",
      change: before === ABSENT ? "created" : after === ABSENT ? "deleted" : isMode ? "mode" : "changed",
      status,
      why: planned && status !== "restored" ? reasonFor(core, planned) : undefined,
      diff: status === "untracked" ? undefined : diff,
    };
  });
  return { files, more: all.length - files.length };
}

export async function diffOf({ core, contents }: Journal, from: Version, to: Version): Promise<FileDiff> {
  const read = async (version: Version) => {
    const hash = contentOf(version);
    return hash === undefined ? undefined : contents.read(hash);
  };
  const [before, after] = [await read(from), await read(to)];
  const kindOf = (version: Version) => version.split(" ")[0];
  const notes: string[] = [];
  if (from !== ABSENT && to !== ABSENT) {
    if (kindOf(from) !== kindOf(to)) notes.push(`A ${kindOf(from)} becomes a ${kindOf(to)}.`);
    else if (modeOf(from) !== modeOf(to)) notes.push(`Mode ${modeOf(from).toString(8)} → ${modeOf(to).toString(8)}.`);
  }
  const isSame = contentOf(from) === contentOf(to);
  if ([before, after].some((content) => content && isBinary(content))) {
    const sizes = [before, after].map((content) => (content ? formatBytes(content.length) : "nothing"));
    return { patch: "", added: 0, removed: 0, notes: isSame ? notes : [...notes, `Binary: ${sizes.join(" → ")}.`] };
  }
  const { patch, added, removed, cut } = await describeChange("", before, after ?? Buffer.alloc(0));
  if (cut) notes.push("The rest is too long to show.");
  if (patch === "" && !isSame && before && after) notes.push("Only line endings or the encoding differ.");
  if (patch === "" && notes.length === 0) notes.push("It is empty.");
  return { patch: core.secrets.mask(patch), added, removed, notes };
}
