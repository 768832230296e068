import type { Content } from "./event.ts";

/** Up to here "and N more" is exact. Past it, a path that changes twice may be counted twice. */
const MAX_PATHS_KEPT = 20_000;
/** Text is never dropped to fit: past this, the next event begins another successor. */
const MAX_MERGED_CHARS = 20_000;

/** Both events as one, or nothing if they must stay apart. */
export function merge(earlier: Content, later: Content): Content | undefined {
  if (earlier.alone || later.alone || earlier.severity !== later.severity) return undefined;
  const said = `\n${earlier.line}\n${earlier.body ?? ""}\n`;
  const news = [later.line, later.body].filter((text) => text && !said.includes(`\n${text}\n`));
  const body = [earlier.body, ...news].filter(Boolean).join("\n");
  if (body.length > MAX_MERGED_CHARS) return undefined;
  const united = {
    ...earlier,
    body,
    count: (earlier.count ?? 1) + (later.count ?? 1),
    paths: [...new Map([...(earlier.paths ?? []), ...(later.paths ?? [])])],
    morePaths: (earlier.morePaths ?? 0) + (later.morePaths ?? 0),
  };
  return keepPaths(united, MAX_PATHS_KEPT);
}

export function keepPaths(content: Content, most: number): Content {
  const { paths = [], morePaths = 0 } = content;
  if (paths.length <= most) return content;
  return { ...content, paths: paths.slice(0, most), morePaths: morePaths + paths.length - most };
}
