import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listenLocally } from "../../main/local-socket.ts";
import { openConnection } from "../api/connection.ts";
import { connectToHost } from "../cli/connect.ts";
import { readHostRecord } from "../cli/host-record.ts";
import { calls } from "../contract/calls.ts";
import { locateHome } from "../home.ts";
import { createSecrets } from "../secrets.ts";
import { openTokens } from "./tokens.ts";

const HOLDER = { agent: "cone", call: "3.0" };

/** Both sockets of one home, in front of handlers that all answer with who called. */
async function startSockets(answer = (caller) => caller.who) {
  const env = { PARLOR_HOME: mkdtempSync(join(tmpdir(), "parlor-")) };
  onTestFinished(() => rmSync(env.PARLOR_HOME, { recursive: true }));
  const home = locateHome(env);
  const log = () => {};
  const handlers = Object.fromEntries(Object.keys(calls).map((name) => [name, (_, caller) => answer(caller)]));
  const tokens = await openTokens(home, log, (holder, send) => openConnection(handlers, log, holder, send));
  onTestFinished(tokens.close);
  onTestFinished(
    await listenLocally({
      home,
      log,
      secrets: createSecrets(),
      connect: (send) => openConnection(handlers, log, "user", send),
    }),
  );
  const connect = (variables) => connectToHost({ ...env, ...variables });
  const listModels = async (variables) => (await connect(variables)).call("models.list", {});
  return { home, tokens, connect, listModels };
}

test("of every call in the contract, an agent's command can only delegate, with its stdin, and read the models and the cost", async () => {
  const { tokens, connect } = await startSockets();
  const host = await connect(tokens.issue(HOLDER).variables);
  const answered = {};
  for (const name of Object.keys(calls).filter((name) => !/^(delegate\.|attachments\.pipe$)/.test(name))) {
    await host.call(name, {}).then(
      (who) => Object.assign(answered, { [name]: who }),
      (error) => expect(error).toMatchObject({ code: "unauthorized", message: expect.stringContaining(name) }),
    );
  }
  expect(answered).toEqual({ "models.list": HOLDER, "usage.models": HOLDER, "usage.cost": HOLDER });
  expect(await host.call("delegate.list", {})).toEqual(HOLDER);
});

test("each socket takes only its own tokens, and a command never falls back on the user's", async () => {
  const { home, tokens, listModels } = await startSockets();
  const { variables } = tokens.issue(HOLDER);
  const user = readHostRecord(home);

  expect(tokens.socket.startsWith(home.private)).toBe(false);
  expect(await listModels({})).toBe("user");
  await expect(listModels({ ...variables, PARLOR_TOKEN: user.token })).rejects.toThrow("did not accept");
  await expect(listModels({ ...variables, PARLOR_SOCKET: user.socket })).rejects.toThrow("did not accept");
  await expect(listModels({ ...variables, PARLOR_TOKEN: "" })).rejects.toThrow("needs both");
  await expect(listModels({ PARLOR_TOKEN: variables.PARLOR_TOKEN })).rejects.toThrow("needs both");
});

test("revoking a token ends its open calls and opens no more, and leaves other commands alone", async () => {
  const waiting = Promise.withResolvers();
  const { tokens, listModels } = await startSockets((caller) =>
    caller.who.call === HOLDER.call ? new Promise(() => waiting.resolve(caller.signal)) : caller.who,
  );
  const [ending, other] = [HOLDER, { agent: "cone", call: "3.1" }].map(tokens.issue);
  const open = listModels(ending.variables);
  const signal = await waiting.promise;

  ending.revoke();
  expect(signal.aborted).toBe(true);
  await expect(open).rejects.toThrow("A token ends with the command");
  await expect(listModels(ending.variables)).rejects.toThrow("A token ends with the command");
  expect(await listModels(other.variables)).toMatchObject({ call: "3.1" });
});
