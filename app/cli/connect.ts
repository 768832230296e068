import { connect } from "node:net";
import { type Client, createClient } from "../contract/client.ts";
import { ParlorError } from "../contract/errors.ts";
import { type Environment, locateHome } from "../home.ts";
import { readHostRecord } from "./host-record.ts";
import { splitLines } from "./lines.ts";

export interface HostConnection extends Pick<Client, "call"> {
  close(): void;
}

/** Connects to the host of the home that `env` names, or says at once that there is none. */
export async function connectToHost(env: Environment = process.env): Promise<HostConnection> {
  const home = locateHome(env);
  const notRunning = () =>
    new ParlorError(
      "disconnected",
      `Parlor is not running for ${home.root}. Start it with \`parlor\` or \`parlor serve\`.`,
    );
  const record = readHostRecord(home);
  if (!record) throw notRunning();

  const socket = connect(record.socket);
  await new Promise((resolve, reject) => socket.once("connect", resolve).on("error", () => reject(notRunning())));
  const send = (line: string) => socket.write(`${line}\n`);
  const client = createClient({ send });
  socket.on("data", splitLines({ onLine: client.receive }));
  socket.on("close", client.disconnect);
  send(record.token);
  return { call: client.call, close: () => socket.destroy() };
}

/** For the commands that make a single call. */
export const callHost: Client["call"] = async (name, input) => {
  const host = await connectToHost();
  return host.call(name, input).finally(host.close);
};
