import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { EVERYTHING } from "../../e2e/support/mcp.ts";
import { startMcpRig } from "../../e2e/support/mcp-rig.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startEverything(transport, port) {
  const child = spawn(EVERYTHING.command, [...EVERYTHING.args, transport], {
    env: { PORT: `${port}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  for await (const line of createInterface(child.stderr)) if (line.includes(`port ${port}`)) break;
  return child;
}

test("a call reaches a remote server that has restarted, and so forgotten the session", async () => {
  const port = await freePort();
  const first = await startEverything("streamableHttp", port);
  const rig = await startMcpRig({ all: { url: `http://127.0.0.1:${port}/mcp` } });
  expect((await rig.use("mcp__all__echo", { message: "one" })).text).toBe("Echo: one");
  first.kill("SIGKILL");
  await once(first, "exit");
  await startEverything("streamableHttp", port);
  expect((await rig.use("mcp__all__echo", { message: "two" })).text).toBe("Echo: two");
});

test("an address that ends in /sse needs no type", async () => {
  const port = await freePort();
  await startEverything("sse", port);
  const rig = await startMcpRig({ all: { url: `http://127.0.0.1:${port}/sse` } });
  expect((await rig.use("mcp__all__echo", { message: "one" })).text).toBe("Echo: one");
});
