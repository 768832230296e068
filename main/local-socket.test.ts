import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectToHost } from "../app/cli/connect.ts";
import { locateHome } from "../app/home.ts";
import { createSecrets } from "../app/secrets.ts";
import { listenLocally } from "./local-socket.ts";

test("a 100 MB reply reaches a command whole, with an event close behind it", async () => {
  const env = { PARLOR_HOME: mkdtempSync(join(tmpdir(), "parlor-")) };
  onTestFinished(() => rmSync(env.PARLOR_HOME, { recursive: true }));
  const home = locateHome(env);
  mkdirSync(home.private);
  const output = "x".repeat(100_000_000);
  const connect = (send) => ({
    receive(call) {
      send(JSON.stringify({ id: JSON.parse(call).id, output }));
      send(JSON.stringify({ seq: 1, event: { type: "problems", problems: [] } }));
    },
    close() {},
  });
  onTestFinished(await listenLocally({ home, secrets: createSecrets(), connect }));

  const host = await connectToHost(env);
  expect((await host.call("chat.export", { format: "markdown" })).length).toBe(output.length);
});
