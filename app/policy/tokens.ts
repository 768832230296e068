import { hash } from "node:crypto";
import type { Connection } from "../contract/protocol.ts";
import type { Home } from "../home.ts";
import type { Log } from "../log.ts";
import { type Admit, serveLines } from "../sockets/line-server.ts";
import { newToken } from "../sockets/token.ts";

/**
 * Against the descriptors and memory that a runaway script can take from the host. The user's socket has no such limit:
 * their one-shots queue on it, and must not shut out the command that would stop them.
 */
const MAX_CONNECTIONS = 128;

/** Whose command holds a token. */
export interface Holder {
  agent: string;
  call: string;
}

export type Tokens = Awaited<ReturnType<typeof openTokens>>;

type ConnectAs = (holder: Holder, send: (json: string) => void) => Connection;

/**
 * The socket through which agents' commands reach Parlor. It knows only the tokens issued here, which live in memory,
 * so the user's opens nothing on it and none outlasts the host.
 */
export async function openTokens(home: Home, log: Log, connectAs: ConnectAs) {
  // By hash, so that the time a look-up takes says nothing about any token.
  const issued = new Map<string, { holder: Holder; hangUps: Set<() => void> }>();

  const admit: Admit = (token, send, hangUp) => {
    const pass = issued.get(hash("sha256", token));
    if (!pass) return undefined;
    const connection = connectAs(pass.holder, send);
    const close = () => {
      pass.hangUps.delete(close);
      connection.close();
      hangUp();
    };
    pass.hangUps.add(close);
    return { receive: connection.receive, close };
  };
  const { socket, close } = await serveLines(home.agentSocket, admit, log, MAX_CONNECTIONS);

  return {
    /** Alone in its folder, which a sandbox can therefore bind, read-only. */
    socket,
    close,

    /** For one command. Revoking it also closes the connections that it opened. */
    issue(holder: Holder) {
      const token = newToken();
      const key = hash("sha256", token);
      const hangUps = new Set<() => void>();
      issued.set(key, { holder, hangUps });
      return {
        variables: { PARLOR_SOCKET: socket, PARLOR_TOKEN: token },
        revoke() {
          issued.delete(key);
          for (const hangUp of hangUps) hangUp();
        },
      };
    },
  };
}
