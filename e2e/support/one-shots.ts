import { onTestFinished } from "vitest";
import { connectToHost } from "../../app/cli/connect.ts";
import type { CallInput } from "../../app/contract/calls.ts";
import type { Client } from "../../app/contract/client.ts";
import type { ReplyStep } from "../scripted-model/index.ts";
import { bash, type Rig } from "./in-process.ts";

/** A reply whose command shows its token and stays, so that a test can call as that command. */
export const lendingToken = (stay = "sleep 600"): ReplyStep => ({
  calls: [bash(`echo "<$PARLOR_SOCKET $PARLOR_TOKEN>"; ${stay}`)],
});

/** Connects as the `lendingToken` command that this agent is running. Each result is a connection of its own. */
export async function commandsOf(rig: Rig, agent: string) {
  const shown = Promise.withResolvers<string[]>();
  const look = (output: string) => {
    const found = /<(\S+) (\S+)>/.exec(output);
    if (found) shown.resolve(found.slice(1));
  };
  const watcher = rig.connect((event) => event.type === "running" && look(event.output));
  Object.values((await watcher.call("chat.open", { to: agent })).activity?.running ?? {}).forEach(look);
  const [PARLOR_SOCKET, PARLOR_TOKEN] = await shown.promise;
  return async () => {
    const connection = await connectToHost({ PARLOR_SOCKET, PARLOR_TOKEN });
    onTestFinished(connection.close);
    return connection;
  };
}

/** A one-shot of the user's, from its start to its answer. */
export async function runOnce(rig: Rig, name: string, more?: Partial<CallInput<"delegate.start">>) {
  const shell = rig.connect();
  await startOneShot(shell, rig.folder, name, more);
  return shell.call("delegate.answer", {});
}

export function startOneShot(
  { call }: Pick<Client, "call">,
  folder: string,
  name: string,
  more: Partial<CallInput<"delegate.start">> = {},
) {
  return call("delegate.start", { name, folder, prompt: "Work", transcript: "nowhere", ...more });
}
