// Vite serves the window with hot reloading, and the host runs from source and restarts when that changes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createServer } from "vite";
import { SOCKET_PATH } from "../app/contract/bridge.ts";
import { FRAMES_PATH } from "../app/contract/sprinkles.ts";
import { standBy } from "../main/stand-by.ts";
import { buildStale } from "./build.ts";
import { ROOT } from "./folders.ts";

// A half-written migration must not reach the person's real home.
const env = { PARLOR_HOME: join(ROOT, ".dev-home"), ...process.env };
const host = spawn(process.execPath, ["--watch", "--watch-preserve-output", join(ROOT, "main/parlor.ts"), "serve"], {
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = standBy(host);

void serveWindow();
process.exit(await ended);

async function serveWindow(): Promise<void> {
  const lines = createInterface(host.stdout);
  let address: URL | null = null;
  while (address?.protocol !== "http:") address = URL.parse((await once(lines, "line"))[0]);

  // Vite answers any path with the page, and passes the socket on with its token for the host to check.
  const proxy = { [`^/\\w+/${SOCKET_PATH}$`]: { target: address.origin, ws: true }, [FRAMES_PATH]: address.origin };
  // Not the whole checkout, which holds the home with its token and keys.
  const fs = { allow: ["renderer", "app/contract", "node_modules"].map((folder) => join(ROOT, folder)) };
  const vite = await createServer({
    configFile: join(ROOT, "vite.config.ts"),
    server: { host: "127.0.0.1", proxy, fs },
  });
  await vite.listen();
  console.log(new URL(address.pathname, vite.resolvedUrls?.local[0]).href);
  // A frame's script and style are served only as built.
  await buildStale();
}
