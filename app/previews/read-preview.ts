import { closeSync, constants, createReadStream, fstatSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { PreviewContent } from "../contract/previews.ts";
import type { Home } from "../home.ts";
import { realOnce } from "../policy/path-shortcuts.ts";
import { isInside } from "../policy/paths.ts";
import { codeOf, isAbsent } from "../system-errors.ts";
import { decode, isBinary, withLineFeeds } from "../tools/encoding.ts";
import { isImage, MAX_IMAGE_FILE_BYTES, prepareImage } from "../tools/image.ts";
import { holdFolder, openVerified } from "../tools/verified-open.ts";

/** Some 25,000 lines of code, and still quick to send and to split. */
const MAX_TEXT_BYTES = 1024 ** 2;
/** More than anyone scrolls through. */
const MAX_FOLDER_ITEMS = 1000;

/** A window's text comes from a model, and Windows would sign in to any server that a path names. */
const isOnAnotherMachine = (path: string) => path.startsWith("\\\\");

const isPrivate = (home: Home, real: string) => isInside(realOnce(home.private), real);

export async function hasPreview(home: Home, path: string): Promise<boolean> {
  if (isOnAnotherMachine(path)) return false;
  const real = await realpath(path).catch(() => undefined);
  return real !== undefined && !isPrivate(home, real);
}

export async function readPreview(home: Home, path: string): Promise<PreviewContent> {
  if (isOnAnotherMachine(path)) throw new ParlorError("refused", `${path} is on another machine.`);
  try {
    const real = await realpath(path);
    if (isPrivate(home, real)) throw new ParlorError("refused", "Parlor's private folder is never shown.");
    const stats = await stat(real);
    if (stats.isDirectory()) return await readFolder(home, real);
    return stats.isFile() ? await readFile(real) : { type: "binary", bytes: stats.size };
  } catch (error) {
    if (error instanceof ParlorError) throw error;
    if (isAbsent(error)) return { type: "missing" };
    const cause = codeOf(error) === "EACCES" ? "your account is not allowed to read it" : messageOf(error);
    throw new ParlorError("refused", `${path} cannot be shown: ${cause}.`);
  }
}

async function readFolder(home: Home, real: string): Promise<PreviewContent> {
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  using held = holdFolder(real);
  const all = await readdir(held.at("."), { withFileTypes: true });
  const items = all
    .slice(0, MAX_FOLDER_ITEMS)
    .filter(({ name }) => !isPrivate(home, join(real, name)))
    .map((item) => ({ name: item.name, isFolder: item.isDirectory() }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name));
  return { type: "folder", items, more: Math.max(0, all.length - MAX_FOLDER_ITEMS) };
}

async function readFile(real: string): Promise<PreviewContent> {
  // Without waiting, in case a pipe has just taken the file's place.
  const fd = openVerified(real, constants.O_RDONLY | constants.O_NONBLOCK);
  const first = (count: number) => buffer(createReadStream("", { fd, start: 0, end: count - 1, autoClose: false }));
  try {
    const bytes = fstatSync(fd).size;
    const head = await first(MAX_TEXT_BYTES);
    if (isImage(head) && bytes <= MAX_IMAGE_FILE_BYTES) {
      const image = await prepareImage(await first(MAX_IMAGE_FILE_BYTES), real);
      return { type: "image", mediaType: image.mediaType, base64: image.bytes.toString("base64"), bytes };
    }
    if (isImage(head) || isBinary(head) || head.toString("latin1", 0, 5) === "%PDF-") return { type: "binary", bytes };
    const text = withLineFeeds(decode(head));
    const cut = bytes > MAX_TEXT_BYTES;
    // At the end of a line, so that no character or key is cut in two.
    return { type: "text", text: cut ? text.slice(0, text.lastIndexOf("\n") + 1 || -1) : text, bytes, cut };
  } finally {
    closeSync(fd);
  }
}
