import { app, protocol } from "electron";
import { FRAMES_PATH } from "../../app/contract/sprinkles.ts";
import { frameFile } from "../frame-files.ts";
import type { Host } from "../host.ts";
import { windowFile } from "../window-files.ts";

const SCHEME = "app";

export const WINDOW_URL = `${SCHEME}://parlor/`;

/** Gives the scheme an origin of its own, which modules, the CSP's 'self' and the clipboard all need. */
export function declareAppScheme(): void {
  // A frame has no origin, so it reads even its own modules, fonts and data across origins.
  const forFrames = { supportFetchAPI: true, corsEnabled: true };
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true, ...forFrames } },
  ]);
}

/**
 * The engine reaches the network through Node, so Chromium needs none, and with this no name or address resolves in it.
 * That confines frames whether or not their header is obeyed on this scheme.
 */
export function keepChromiumOffline(): void {
  app.commandLine.appendSwitch("host-resolver-rules", "MAP * ~NOTFOUND");
}

export function serveAppScheme(host: Host): void {
  protocol.handle(SCHEME, async ({ url }) => {
    if (!url.startsWith(WINDOW_URL)) return Response.error();
    const { pathname: path } = new URL(url);
    const { body, ...init } = await (path.startsWith(FRAMES_PATH) ? frameFile(host, path) : windowFile(path));
    return new Response(body, init);
  });
}
