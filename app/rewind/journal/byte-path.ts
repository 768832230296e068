import { sep } from "node:path";

// A file's name is bytes, and need not be UTF-8. Every path in the journal is absolute, has no link among its
// folders, and holds one character for each byte, so that it leads back to the very same file.

const isAscii = (path: string) => !/[\u0080-\uffff]/.test(path);

export function toBytePath(text: string): string {
  return isAscii(text) ? text : Buffer.from(text).toString("latin1");
}

export function readable(path: string): string {
  return isAscii(path) ? path : Buffer.from(path, "latin1").toString();
}

/** As `node:fs` takes it. */
export function onDisk(path: string): string | Buffer {
  return isAscii(path) ? path : Buffer.from(path, "latin1");
}

/** Whether `path` is `folder` or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep);
}

export function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((one) => others.some((other) => isWithin(one, other) || isWithin(other, one)));
}
