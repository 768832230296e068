import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { SOCKET_PATH } from "../../app/contract/bridge.ts";
import { messageOf, ParlorError } from "../../app/contract/errors.ts";
import { FRAMES_PATH } from "../../app/contract/sprinkles.ts";
import { codeOf } from "../../app/system-errors.ts";
import { frameFile } from "../frame-files.ts";
import type { Host } from "../host.ts";
import { plainReply, type Reply, windowFile } from "../window-files.ts";
import { guard } from "./guard.ts";

// Imported, it would also load all of fetch for the sake of its WebSocket export.
const { createServer, STATUS_CODES } = process.getBuiltinModule("node:http");

/** How long a silent connection goes before the system checks that its far end still exists. */
const KEEP_ALIVE_AFTER_MS = 60_000;

/** Serves the window's files and its socket. A window that comes early waits for `host`. */
export function createWebServer(token: string, listensOn: string, host: Promise<Host>): Server {
  async function answer(request: IncomingMessage): Promise<Reply> {
    const path = guard(request, token, listensOn);
    if (typeof path !== "string") return path;
    if (request.method !== "GET" && request.method !== "HEAD") return plainReply(405, "Only GET is served here.");
    if (request.url?.startsWith(FRAMES_PATH)) return frameFile(await host, path);
    if (path !== "") return windowFile(path);
    // The page's links are relative, so its address must end in a slash.
    const moved = plainReply(307, "The address ends in a slash.");
    return { ...moved, headers: { ...moved.headers, location: `/${token}/` } };
  }

  const server = createServer({ keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_AFTER_MS });
  server.on("request", async (request, response) => {
    const { status, headers, body } = await answer(request);
    response.writeHead(status, headers).end(body);
  });
  server.on("upgrade", async (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    const path = guard(request, token, listensOn);
    if (path === `/${SOCKET_PATH}`) {
      const [{ joinWindow }, running] = await Promise.all([import("./web-socket.ts"), host]);
      return joinWindow(running, request, socket, head);
    }
    const status = typeof path === "string" ? 404 : path.status;
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
  });
  return server;
}

/** Returns the port it got. Port 0 is any free one. */
export async function listen(server: Server, port: number, address: string): Promise<number> {
  try {
    await once(server.listen(port, address), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const sentences: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use, perhaps by another running Parlor. Choose another with --port.`,
      EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
      EADDRNOTAVAIL: `${address} is not an address of this machine. Choose one that is with --host.`,
    };
    const sentence = sentences[codeOf(error)];
    throw new ParlorError(
      "refused",
      sentence ?? `Parlor cannot listen on ${address} (${messageOf(error)}). Check --host.`,
    );
  }
}
