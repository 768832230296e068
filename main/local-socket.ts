import { once } from "node:events";
import { chmod, mkdtemp, rm, rmdir } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { type HostRecord, hostRecordPath, readHostRecord } from "../app/cli/host-record.ts";
import { splitLines } from "../app/cli/lines.ts";
import { MAX_CALL_BYTES } from "../app/contract/limits.ts";
import type { Home } from "../app/home.ts";
import type { Parlor } from "../app/parlor.ts";
import { writeAtomically } from "../app/store/write-atomically.ts";
import { limitBacklog } from "./backlog.ts";
import { hangUpLater } from "./hang-up.ts";
import { isToken, newToken } from "./token.ts";

/** macOS has 104 bytes for a socket's path, the closing zero included; Linux has 108. */
const MAX_SOCKET_PATH_BYTES = 103;
/** All that a caller can make the host hold before it has shown the token. */
const MAX_TOKEN_LINE_BYTES = 256;
const SOCKET_NAME = "parlor.sock";
/** Not the system's temporary folder, whose path may itself be too long. */
const SPARE_FOLDER_PREFIX = "/tmp/parlor-socket-";

/** Serves the API to this user's commands, a JSON text a line after the token. Returns the function that stops it. */
export async function listenLocally(parlor: Parlor): Promise<() => Promise<void>> {
  const { home } = parlor;
  await removeSpareFolder(readHostRecord(home)?.socket);
  const record: HostRecord = { socket: await freeSocketPath(home), token: newToken() };
  const server = createServer((socket) => admit(socket, record.token, parlor));
  const hangUp = hangUpLater(server);
  await once(server.listen(record.socket), "listening");
  server.on("error", (error) => parlor.log("The local socket failed to accept a connection.", error));
  if (process.platform !== "win32") await chmod(record.socket, 0o600);
  await writeAtomically(hostRecordPath(home), JSON.stringify(record));

  return async () => {
    hangUp();
    await rm(hostRecordPath(home), { force: true });
    await removeSpareFolder(record.socket);
  };
}

function admit(socket: Socket, token: string, parlor: Parlor): void {
  let connection: ReturnType<Parlor["connect"]> | undefined;
  const cutOff = () => socket.destroy();
  const send = limitBacklog((json, written) => socket.write(`${json}\n`, written), cutOff);
  const read = splitLines({
    allows(bytes) {
      if (bytes > (connection ? MAX_CALL_BYTES : MAX_TOKEN_LINE_BYTES)) cutOff();
      return !socket.destroyed;
    },
    onLine(line) {
      if (connection) connection.receive(line);
      else if (isToken(line.trim(), token)) connection = parlor.connect(send);
      else cutOff();
    },
  });
  socket.on("data", read);
  socket.on("error", cutOff);
  socket.on("close", () => connection?.close());
}

/** The socket sits in a folder that only this user can enter. */
async function freeSocketPath(home: Home): Promise<string> {
  if (process.platform === "win32") return `\\\\.\\pipe\\parlor-${newToken()}`;
  const path = join(home.private, SOCKET_NAME);
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) return join(await mkdtemp(SPARE_FOLDER_PREFIX), SOCKET_NAME);
  // This process holds the home's lock, so a socket found here is a dead host's.
  await rm(path, { force: true });
  return path;
}

async function removeSpareFolder(socket: string | undefined): Promise<void> {
  if (!socket?.startsWith(SPARE_FOLDER_PREFIX)) return;
  await rm(socket, { force: true })
    .then(() => rmdir(dirname(socket)))
    .catch(() => {
      // The system may have cleared it already, and a leftover harms nothing.
    });
}
