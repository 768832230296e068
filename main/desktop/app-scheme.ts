import { protocol } from "electron";
import { windowFile } from "../window-files.ts";

const SCHEME = "app";

export const WINDOW_URL = `${SCHEME}://parlor/`;

/** Gives the scheme an origin of its own, which modules, the CSP's 'self' and the clipboard all need. */
export function declareAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function serveAppScheme(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    if (!url.startsWith(WINDOW_URL)) return Response.error();
    const { body, ...init } = await windowFile(new URL(url).pathname);
    return new Response(body, init);
  });
}
