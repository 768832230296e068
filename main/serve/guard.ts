import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { FRAMES_PATH } from "../../app/contract/sprinkles.ts";
import { isToken } from "../../app/sockets/token.ts";
import { plainReply, type Reply } from "../window-files.ts";

export function isLoopback(name: string): boolean {
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

/**
 * Decides on every request and socket: returns the path after the token, or the refusal.
 * The token is a path prefix because a cookie would also go to every other port of the same host.
 */
export function guard(
  { headers, url = "" }: Pick<IncomingMessage, "headers" | "url">,
  token: string,
  listensOn: string,
): string | Reply {
  const asked = URL.parse(`http://${headers.host ?? ""}`);
  if (!asked || !answersTo(asked.hostname.replace(/^\[|\]$/g, ""), listensOn.toLowerCase()))
    return plainReply(403, "Parlor does not answer to this name. Use the address it printed, or name it with --host.");
  // A frame has no origin, and must never hold the token. Its ticket is checked where its files are found.
  if (url.startsWith(FRAMES_PATH)) return url.replace(/\?.*/, "");
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== asked.host)
    return plainReply(403, "Other sites may not use Parlor.");

  const [, presented = "", path = ""] = /^\/([^/?]*)([^?]*)/.exec(url) ?? [];
  if (!isToken(presented, token)) return plainReply(401, "Open the whole address that `parlor serve` printed.");
  return path;
}

/**
 * Refuses names that a stranger's DNS could point here.
 * The port is not compared: at the near end of an SSH tunnel it is another.
 */
function answersTo(name: string, listensOn: string): boolean {
  if (isLoopback(name) || name === listensOn) return true;
  if (isLoopback(listensOn)) return false;
  const machine = hostname().toLowerCase();
  return isIP(name) !== 0 || name === machine || name === `${machine}.local`;
}
