import { opendir } from "node:fs/promises";
import { posix, resolve } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { fold, wordsOf } from "../contract/matching.ts";
import { MAX_SNAPSHOT_CHARS, pathToken, tokenFor } from "../contract/references.ts";
import { resolveTyped } from "../home.ts";
import { accessAt, isHidden } from "../policy/fence.ts";
import { followLinks, isInside } from "../policy/paths.ts";
import { slices } from "../slices.ts";
import { attempt } from "../system-errors.ts";
import { encodingOf, isBinary, withLineFeeds } from "../tools/encoding.ts";
import { inspect, locate, openFile, type Place } from "../tools/file-access.ts";
import { isImage } from "../tools/image.ts";
import { isPdf } from "../tools/pdf.ts";
import { keepBest, score } from "./fuzzy.ts";
import type { Listing } from "./listing.ts";
import { pointerBy, type Ranked, type Subject } from "./subject.ts";
import type { View } from "./view.ts";

/** More than the menu shows without scrolling; past these, another letter is quicker. */
const OFFERED = 10;
/** Of one folder. More names than fit a snapshot. */
const MAX_NAMES = 5_000;
/** The clock is read once in this many paths. */
const PATHS_PER_LOOK = 1_024;
const TYPED_OUT_SCORE = 1_000;
const LEAVES_FOLDER = /^(~?\/|\.\.\/|[a-z]:\/)/i;

export async function offerFiles(view: View, listing: Listing, query: string, signal: AbortSignal): Promise<Ranked[]> {
  const found = LEAVES_FOLDER.test(query) ? await browse(view, query) : await search(view, listing, query, signal);
  // Whoever types a path out means it, whatever the ignore files say.
  const kind = query ? attempt(() => visible(view, query)?.kind) : undefined;
  const typed = kind === "folder" && !query.endsWith("/") ? `${query}/` : query;
  const others = found.filter(({ item }) => !kind || item.path !== typed);
  const all = kind ? [{ item: { path: typed, token: tokenFor(typed) }, score: TYPED_OUT_SCORE }, ...others] : others;
  return all.map(({ item: { path, token }, score }) => {
    const slash = path.endsWith("/") ? "/" : "";
    const label = posix.basename(path) + slash;
    return { score, item: { what: slash ? "folder" : "file", token, label, detail: path.slice(0, -label.length) } };
  });
}

type Found = { path: string; token: string };

async function search(view: View, { paths, folded }: Listing, query: string, signal: AbortSignal) {
  const words = wordsOf(query.replace(/^\.\//, ""));
  const mayName = nameFilter(view, followLinks(view.agent.folder));
  const { best, keep, wouldKeep } = keepBest<Found>(OFFERED);
  const breathe = slices(signal);
  for (let index = 0; index < paths.length; index++) {
    if (index % PATHS_PER_LOOK === 0) await breathe();
    const path = paths[index] as string;
    // With nothing typed yet, the top of the folder says most, and its hidden files least.
    const fit = words.length > 0 ? score(folded[index] as string, words) : shallowness(path);
    if (fit !== undefined && wouldKeep(fit) && mayName(path)) keep({ path, token: pathToken(path) }, fit);
  }
  return best;
}

function shallowness(path: string): number {
  const slash = path.indexOf("/");
  return (slash >= 0 && slash < path.length - 1 ? -2 : 0) - Number(path.startsWith(".")) - path.length / 4096;
}

/** Outside the working folder nothing is indexed, so a path is completed one level at a time. */
async function browse(view: View, query: string) {
  const parent = query.slice(0, query.lastIndexOf("/") + 1);
  const folder = attempt(() => visible(view, parent));
  const words = wordsOf(query.slice(parent.length));
  const { best, keep } = keepBest<Found>(OFFERED);
  for (const name of folder?.kind === "folder" ? await namesIn(view, folder).catch(() => []) : []) {
    const fit = words.length > 0 ? score(fold(name), words) : shallowness(name);
    if (fit !== undefined) keep({ path: parent + name, token: tokenFor(parent + name) }, fit);
  }
  return best;
}

/** For many paths below one real folder: only the rules that can touch it are consulted. */
function nameFilter({ sight }: View, folder: string): (name: string) => boolean {
  const rules = sight.fence?.rules.filter(({ path }) => isInside(path, folder) || isInside(folder, path));
  return (name) => {
    // A folder's name ends in a slash, which no rule's path does.
    const path = resolve(folder, name);
    return rules ? !isHidden(accessAt(rules, path)) : sight.mayRead(path);
  };
}

async function namesIn(view: View, { path }: Place): Promise<string[]> {
  const mayName = nameFilter(view, path);
  const names: string[] = [];
  for await (const entry of await opendir(path, { bufferSize: 256 })) {
    if (mayName(entry.name)) names.push(entry.isDirectory() ? `${entry.name}/` : entry.name);
    if (names.length === MAX_NAMES) break;
  }
  return names.sort();
}

/** Undefined if nothing is there. Whether something hidden is there is not told. */
function visible({ agent, home, sight }: View, typed: string) {
  const place = locate(typed, "read", { agent }, home, sight);
  if (!sight.mayRead(place.path)) {
    throw new ParlorError("refused", `${place.shown} is out of ${agent.name}'s sight, so it cannot be pointed at.`);
  }
  const kind = inspect(place);
  return kind && { ...place, kind };
}

export function fileSubject(view: View, typed: string): Subject | undefined {
  const place = visible(view, typed);
  if (!place) return undefined;
  // A name that begins with ~ would be read as the home folder.
  const path = place.shown.startsWith("~") ? resolveTyped(typed, view.agent.folder, view.home) : place.shown;
  if (place.kind === "file") {
    const pointer = pointerBy(view, "read", { path }, "For all of it as it is now");
    return { name: place.shown, pointer, read: async () => readStart(view, place) };
  }
  return {
    name: `${place.shown.replace(/\/$/, "")}/`,
    pointer: pointerBy(view, "find", { glob: "*", path }, "For all that it holds now"),
    async read() {
      const names = await namesIn(view, place);
      return {
        text: view.core.secrets.mask(names.join("\n")) || "[The folder is empty.]",
        cut: names.length === MAX_NAMES,
      };
    },
  };
}

/** Reads one chunk, however large the file. A key that the chunk's end would cut in two is left out. */
function readStart({ core, sight }: View, place: Place): { text: string; cut?: boolean } {
  using file = openFile(place, sight);
  if (!file || file.head.length === 0) return { text: "[The file is empty.]" };
  const size = formatBytes(Number(file.stats.size));
  if (isImage(file.head)) return { text: `[An image, ${size}.]` };
  if (isBinary(file.head) || isPdf(file.head)) return { text: `[A binary file, ${size}.]` };
  let text = "";
  const masking = core.secrets.masking((masked) => {
    text += masked;
  });
  masking.write(withLineFeeds(new TextDecoder(encodingOf(file.head).name).decode(file.head, { stream: !file.small })));
  if (file.small) masking.end();
  return { text: text.slice(0, MAX_SNAPSHOT_CHARS + 1), cut: !file.small };
}
