import { join, resolve } from "node:path";
import { FRAME_PROBE_PATH, FRAME_SANDBOX, FRAMES_PATH } from "../app/contract/sprinkles.ts";
import type { Host } from "./host.ts";
import { builtFile, contentTypeOf, type Reply } from "./window-files.ts";

/** The script, style and fonts that every frame gets. They are built, also for a host that runs from source. */
const KIT = "kit";
const KIT_FOLDER = import.meta.filename.endsWith(".ts")
  ? resolve(process.env.PARLOR_DIST || join(import.meta.dirname, "../dist"), "frame")
  : join(import.meta.dirname, "../frame");

/** 'self' is this host, which without the access token gives a frame only the kit and the files of its own ticket. */
const CONTENT_SECURITY_POLICY = [
  `sandbox ${FRAME_SANDBOX}`,
  "default-src 'self' data: blob:",
  "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "frame-src 'none'",
  "worker-src 'none'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join("; ");

const HEADERS = {
  "content-security-policy": CONTENT_SECURITY_POLICY,
  // Closes what the policy above does not govern: WebRTC, and hints that resolve a name or open a connection.
  "connection-allowlist": "(response-origin);webrtc=block",
  "x-dns-prefetch-control": "off",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  // A sandboxed page has no origin, so to the browser even its own modules, fonts and data are another site's.
  "access-control-allow-origin": "*",
  "cache-control": "no-store",
};

/** Its header allows only the kit. It says whether that keeps it from its own address, or null without the kit. */
const PROBE: Reply = {
  status: 200,
  headers: {
    ...HEADERS,
    "connection-allowlist": `("*://*:*${FRAMES_PATH}${KIT}/*");webrtc=block`,
    "content-type": contentTypeOf("probe.html"),
  },
  body: `<!doctype html><script>
    Promise.allSettled([fetch("${KIT}/runtime.js"), fetch(location)]).then(([allowed, forbidden]) =>
      parent.postMessage(allowed.value?.ok ? !forbidden.value : null, "*"));
  </script>`,
};

/** All on the page's first line, so that errors name the lines of its file. The page's own doctype is then ignored. */
function withKit(html: string, state: string): string {
  const kit = FRAMES_PATH + KIT;
  const script = `<script src="${kit}/runtime.js" data-state="${encodeURIComponent(state.toWellFormed())}"></script>`;
  return `<!doctype html><html lang="en"><link rel="stylesheet" href="${kit}/style.css">${script}${html}`;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Answers a request below `FRAMES_PATH`, alike for both hosts. */
export async function frameFile({ frames }: Host, path: string): Promise<Reply> {
  if (path === FRAME_PROBE_PATH) return PROBE;
  const [ticket = "", ...names] = path.slice(FRAMES_PATH.length).split("/");
  const name = names.join("/");
  const found = ticket === KIT ? await builtFile(KIT_FOLDER, `/${name}`) : frames.file(ticket, decoded(name));
  const reply = (status: number, type: string, body: Reply["body"]) => ({
    status,
    headers: { ...HEADERS, "content-type": contentTypeOf(type) },
    body,
  });
  if (!found) return reply(404, "missing.txt", "There is no such file.\n");
  return "html" in found ? reply(200, "page.html", withKit(found.html, found.state)) : reply(200, name, found);
}
