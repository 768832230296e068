import { once } from "node:events";
import { chmod, mkdir, mkdtemp, readlink, rm, rmdir, symlink } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { splitLines } from "../cli/lines.ts";
import { MAX_CALL_BYTES } from "../contract/limits.ts";
import type { Connection } from "../contract/protocol.ts";
import type { Log } from "../log.ts";
import { limitBacklog } from "./backlog.ts";
import { hangUpLater } from "./hang-up.ts";
import { newToken } from "./token.ts";

/** macOS has 104 bytes for a socket's path, the closing zero included; Linux has 108. */
const MAX_SOCKET_PATH_BYTES = 103;
/** All that a caller can make the host hold before it has shown a token. */
const MAX_TOKEN_LINE_BYTES = 256;
const SOCKET_NAME = "parlor.sock";
/** Not the system's temporary folder, whose path may itself be too long. */
const SPARE_FOLDER_PREFIX = "/tmp/parlor-socket-";

/** Opens a connection for the holder of a token, or none for a stranger, who is hung up on. */
export type Admit = (token: string, send: (json: string) => void, hangUp: () => void) => Connection | undefined;

/** Serves the API on a socket in `folder`, a JSON text a line after the token. Only a home's one host may call this. */
export async function serveLines(folder: string, admit: Admit, log: Log, maxConnections = Infinity) {
  const socket = await freeSocketPath(folder);
  const server = createServer((client) => attend(client, admit));
  server.maxConnections = maxConnections;
  const hangUp = hangUpLater(server);
  await once(server.listen(socket), "listening");
  server.on("error", (error) => log("A local socket failed to accept a connection.", error));
  if (process.platform !== "win32") await chmod(socket, 0o600);
  return {
    socket,
    async close() {
      hangUp();
      await removeSocket(folder);
    },
  };
}

function attend(socket: Socket, admit: Admit): void {
  let connection: Connection | undefined;
  const cutOff = () => void socket.destroy();
  const send = limitBacklog((json, written) => socket.write(`${json}\n`, written), cutOff);
  const read = splitLines({
    allows(bytes) {
      if (bytes > (connection ? MAX_CALL_BYTES : MAX_TOKEN_LINE_BYTES)) cutOff();
      return !socket.destroyed;
    },
    onLine(line) {
      if (connection) return connection.receive(line);
      connection = admit(line.trim(), send, cutOff);
      if (!connection) cutOff();
    },
  });
  socket.on("data", read);
  socket.on("error", cutOff);
  socket.on("close", () => connection?.close());
}

/** The socket sits in a folder that only this user can enter. Where its path would be too long, a link stands in for it. */
async function freeSocketPath(folder: string): Promise<string> {
  if (process.platform === "win32") return `\\\\.\\pipe\\parlor-${newToken()}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removeSocket(folder);
  const path = join(folder, SOCKET_NAME);
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) return path;
  const spare = join(await mkdtemp(SPARE_FOLDER_PREFIX), SOCKET_NAME);
  await symlink(spare, path);
  return spare;
}

async function removeSocket(folder: string): Promise<void> {
  const path = join(folder, SOCKET_NAME);
  const spare = dirname(await readlink(path).catch(() => path));
  await rm(path, { force: true });
  if (!spare.startsWith(SPARE_FOLDER_PREFIX) || dirname(spare) !== dirname(SPARE_FOLDER_PREFIX)) return;
  await rm(join(spare, SOCKET_NAME), { force: true })
    .then(() => rmdir(spare))
    .catch(() => {
      // The system may have cleared it already, and a leftover harms nothing.
    });
}
