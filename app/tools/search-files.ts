import { lstatSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import { refuseSecret } from "../policy/decide.ts";
import type { Pass } from "../policy/passes.ts";
import type { Policy } from "../policy/policy.ts";
import type { Sight } from "../policy/sight.ts";
import { attempt } from "../system-errors.ts";
import { inspect, locate, missing } from "./file-access.ts";
import { commonOptions, readRecords, SEARCH_TIMEOUT_MS, startRipgrep } from "./ripgrep.ts";
import { withNotes } from "./text-size.ts";

/** Past this, a narrower search serves better than a longer list. */
export const MAX_MATCHES = 5000;

export interface Search {
  path: string | undefined;
  glob: string | undefined;
  /** Must make ripgrep print records that end in `separator` and start with a path, ended by NUL if more follows. */
  options: string[];
  separator: string;
  whenEmpty: string;
}

/** Lists what ripgrep finds, sorted by path, with paths as the other tools take them. */
export function search(query: Search, call: Call, home: Home, policy: Policy): Promise<ToolResult> {
  return policy.within(call, "read", (pass) => searchWith(pass, query, call, home));
}

async function searchWith(pass: Pass, query: Search, call: Call, home: Home): Promise<ToolResult> {
  const place = locate(query.path || ".", "read", call, home, pass);
  pass.requireFile({ access: "read", path: place.path });
  const sight = pass.including([place.path]);
  const kind = inspect(place);
  if (!kind) throw missing(place);
  const [folder, target] = kind === "folder" ? [place.path, "."] : [dirname(place.path), `./${basename(place.path)}`];
  const wanted = await globFilter(query.glob);
  const notes: string[] = [];
  const matches: { path: string; rest: string }[] = [];

  const args = [...commonOptions(folder, query.glob), ...query.options, "--", target];
  const mayShow = fileFilter(sight);
  if (!mayShow(place.path)) throw refuseSecret(place.shown);
  const child = await startRipgrep(args, folder, home, sight);
  child.stdin.end();
  const { complaint, timedOut } = await readRecords(child, query.separator, call.signal, (record) => {
    const [found = "", rest] = record.split("\0", 2);
    // A remark, that a file turned out to be binary, has no NUL.
    if (rest === undefined && query.separator !== "\0") {
      if (kind === "file") notes.push(record);
      return true;
    }
    const path = kind === "folder" ? join(place.shown, found) : place.shown;
    if (wanted(found.replace(/^\.[\\/]/, ""), path, join(folder, found)) && mayShow(join(folder, found))) {
      matches.push({ path, rest: rest === undefined ? "" : `:${rest.replace(/\r$/, "")}` });
    }
    return matches.length <= MAX_MATCHES;
  });

  if (matches.length > MAX_MATCHES) notes.push(`Stopped at ${MAX_MATCHES} matches. Narrow the search.`);
  if (timedOut) notes.push(`Stopped after ${SEARCH_TIMEOUT_MS / 1000} s. Search a smaller folder.`);
  if (complaint) notes.push(`Not everything could be searched: ${complaint}`);
  const listed = matches.slice(0, MAX_MATCHES).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const text = listed.map(({ path, rest }) => path + rest).join("\n") || (notes.length > 0 ? "" : query.whenEmpty);
  // Notes lead, because a long list loses its end.
  return {
    text: notes.length > 0 ? `${withNotes("", notes)}\n${text}` : text,
    detail: { type: "matches", count: listed.length },
  };
}

/** Matched here, because ripgrep's own --glob overrides .gitignore: `**` would list all of node_modules. */
async function globFilter(glob: string | undefined) {
  if (!glob) return () => true;
  const { globTest } = await import("../globs.ts");
  const negated = /^!(?!\()/.test(glob);
  const pattern = negated ? glob.slice(1) : glob;
  const matches = globTest(pattern.includes("/") ? pattern.replace(/\/$/, "/**") : `**/${pattern}`);
  // Models write a glob relative to the folder searched or to the working folder, or absolute.
  return (inSearched: string, shown: string, absolute: string) =>
    negated !== (isAbsolute(pattern) ? matches(absolute) : matches(inSearched) || matches(shown));
}

/** A file's matches arrive together, so each is looked at once. */
function fileFilter(sight: Sight): (path: string) => boolean {
  let last = { path: "", readable: false };
  return (path) => {
    if (!sight.fence) return true;
    if (path !== last.path)
      last = {
        path,
        readable: sight.mayRead(
          path,
          attempt(() => lstatSync(path, { bigint: true })),
        ),
      };
    return last.readable;
  };
}
