import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";

/** Where the build puts the window, seen from the bundle that this module ends up in. */
const WINDOW_FOLDER = join(import.meta.dirname, "../window");

/** Plain names only. No part starts with a dot and nothing is decoded, so no path leaves the folder. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*)+$/;

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
  ".mjs": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".txt": "text/plain; charset=utf-8",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".wasm": "application/wasm",
};

/** Nothing remote loads, and only the built scripts run. Inline styles cannot reach out while that holds. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "connect-src 'self'",
  // Of all that is served, only the sandboxed pages of frame-files.ts may be framed.
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const SECURITY_HEADERS = {
  "content-security-policy": CONTENT_SECURITY_POLICY,
  // Under `parlor serve` the page's address holds the token.
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
  "cross-origin-resource-policy": "same-origin",
};

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer<ArrayBuffer>;
}

export function plainReply(status: number, sentence: string): Reply {
  return {
    status,
    headers: { ...SECURITY_HEADERS, "content-type": "text/plain; charset=utf-8" },
    body: `${sentence}\n`,
  };
}

export const contentTypeOf = (file: string) => CONTENT_TYPES[extname(file).toLowerCase()] ?? "application/octet-stream";

export async function builtFile(folder: string, path: string): Promise<Buffer<ArrayBuffer> | null> {
  return PLAIN_PATH.test(path) ? readFile(join(folder, path)).catch(() => null) : null;
}

/** Answers a request for one of the window's files, alike for both hosts. `path` starts with a slash. */
export async function windowFile(path: string): Promise<Reply> {
  const file = path === "/" ? "/index.html" : path;
  const body = await builtFile(WINDOW_FOLDER, file);
  if (!body) return plainReply(404, "There is no such file.");
  const headers = {
    ...SECURITY_HEADERS,
    "content-type": contentTypeOf(file),
    // An asset's name holds a hash of its content.
    "cache-control": file.startsWith("/assets/") ? "private, max-age=31536000, immutable" : "no-store",
  };
  return { status: 200, headers, body };
}
