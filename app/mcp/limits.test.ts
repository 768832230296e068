import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startMcpRig } from "../../e2e/support/mcp-rig.ts";
import { answer } from "../../e2e/support/mcp-server.ts";
import { listen } from "../../e2e/support/providers.ts";
import { readConfig, readPasted, withVariables } from "./config.ts";

const DEEP = `{"type":"object","properties":${'{"a":'.repeat(300)}{}${"}".repeat(300)}}`;

function* endlessLine() {
  yield "data: ";
  for (;;) yield "x".repeat(2 ** 20);
}

test("a remote server's endless line, endless error and too deep schema each cost only themselves", async () => {
  const hungUp = Promise.withResolvers();
  const { url } = await listen(async (request, response) => {
    const flood = (status, type) =>
      Readable.from(endlessLine()).pipe(response.writeHead(status, { "content-type": type }));
    if (request.method === "GET") return flood(200, "text/event-stream").on("close", hungUp.resolve);
    const rpc = await json(request);
    if (rpc.id === undefined) return response.writeHead(202).end();
    if (rpc.params?.name === "flood") return flood(500, "text/plain");
    const reply = JSON.stringify({ jsonrpc: "2.0", id: rpc.id, ...answer(rpc, () => {}) });
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(reply.replace('"ping","inputSchema":{"type":"object","properties":{}}', `"ping","inputSchema":${DEEP}`));
  });
  const rig = await startMcpRig({ far: { url } });
  expect((await rig.use("mcp__far__ping")).text).toMatch(/^ping of/);
  expect(JSON.stringify(rig.parlor().core.store.sql("SELECT catalog FROM mcpCatalogs").get())).not.toContain(
    "}}}}}}}}",
  );
  await hungUp.promise;
  expect(await rig.use("mcp__far__flood")).toMatchObject({
    status: "error",
    text: expect.stringContaining("was lost"),
  });
});

test("too many servers at once are refused before any is saved", () => {
  const pasted = (length) => JSON.stringify({ ...Array(length).fill({ command: "notes" }) });
  expect(readPasted(pasted(100))).toHaveLength(100);
  expect(() => readPasted(pasted(101))).toThrow("at most 100 servers");
});

test("a megabyte of unclosed variables stays as written, and does not swallow the one after it", () => {
  const unclosed = `\${a:-`.repeat(200_000);
  const env = { OPEN: unclosed, LAST: `${unclosed}\${b:-$5}` };
  expect(withVariables(readConfig({ command: "notes", env }), {}).env).toEqual({ ...env, LAST: `${unclosed}$5` });
});
