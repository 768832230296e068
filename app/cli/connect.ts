import { connect } from "node:net";
import { type Client, createClient } from "../contract/client.ts";
import { ParlorError } from "../contract/errors.ts";
import type { ParlorEvent } from "../contract/events.ts";
import { type Environment, locateHome } from "../home.ts";
import { type HostRecord, readHostRecord } from "./host-record.ts";
import { splitLines } from "./lines.ts";

const TOKEN_ENDED = "Parlor did not accept PARLOR_TOKEN. A token ends with the command that it was given to.";

export interface HostConnection extends Pick<Client, "call"> {
  onEvent(listener: (event: ParlorEvent) => void): void;
  close(): void;
}

export const isAgentsCommand = (env: Environment) => env.PARLOR_SOCKET !== undefined || env.PARLOR_TOKEN !== undefined;

/** Connects to the host of the home that `env` names, or says at once that there is none. */
export async function connectToHost(env: Environment = process.env): Promise<HostConnection> {
  const home = locateHome(env);
  const notRunning = () =>
    new ParlorError(
      "disconnected",
      `Parlor is not running for ${home.root}. Start it with \`parlor\` or \`parlor serve\`.`,
    );
  const asAgent = isAgentsCommand(env);
  const record = asAgent ? agentRecord(env) : readHostRecord(home);
  if (!record) throw notRunning();

  const socket = connect(record.socket);
  await new Promise((resolve, reject) => socket.once("connect", resolve).on("error", () => reject(notRunning())));
  const send = (line: string) => socket.write(`${line}\n`);
  const client = createClient({ send, onEvent: (event) => socket.emit("event", event) });
  socket.on("data", splitLines({ onLine: client.receive }));
  socket.on("close", client.disconnect);
  send(record.token);
  const call: Client["call"] = (name, input) => client.call(name, input).catch(ifHostDies(TOKEN_ENDED));
  return {
    call: asAgent ? call : client.call,
    onEvent: (listener) => socket.on("event", listener),
    close: () => socket.destroy(),
  };
}

/** An agent's command never falls back on the user's token, even where it could read that. */
function agentRecord({ PARLOR_SOCKET: socket, PARLOR_TOKEN: token }: Environment): HostRecord {
  if (socket && token) return { socket, token };
  throw new ParlorError(
    "unauthorized",
    "An agent's command needs both PARLOR_SOCKET and PARLOR_TOKEN. Leave them as they were set.",
  );
}

/** Replaces the bare news that the host is gone with what that means for this command. */
export function ifHostDies(sentence: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ParlorError && error.code === "disconnected" ? new ParlorError(error.code, sentence) : error;
  };
}

/** For the commands that make a single call. */
export const callHost: Client["call"] = async (name, input) => {
  const host = await connectToHost();
  return host.call(name, input).finally(host.close);
};
