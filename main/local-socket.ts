import { rm } from "node:fs/promises";
import { type HostRecord, hostRecordPath } from "../app/cli/host-record.ts";
import type { Parlor } from "../app/parlor.ts";
import { type Admit, serveLines } from "../app/sockets/line-server.ts";
import { isToken, newToken } from "../app/sockets/token.ts";
import { writeAtomically } from "../app/store/write-atomically.ts";

/** Serves the API to this user's commands. Returns the function that stops it. */
export async function listenLocally({ home, log, secrets, connect }: Parlor): Promise<() => Promise<void>> {
  const token = newToken();
  secrets.add(() => [token]);
  const admit: Admit = (presented, send) => (isToken(presented, token) ? connect(send) : undefined);
  const { socket, close } = await serveLines(home.private, admit, log);
  await writeAtomically(hostRecordPath(home), JSON.stringify({ socket, token } satisfies HostRecord));

  return async () => {
    await close();
    await rm(hostRecordPath(home), { force: true });
  };
}
