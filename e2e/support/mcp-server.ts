import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

// An MCP server with the faults that the reference one lacks. Run as a program, it speaks on stdio.

export interface Rpc {
  id?: number;
  method: string;
  params?: { name?: string; cursor?: string; protocolVersion?: string; _meta?: { progressToken?: unknown } };
}

const object = (properties = {}) => ({ type: "object", properties });
const either = {
  anyOf: [{ ...object({ id: { type: "number" } }), required: ["id"] }, object({ tags: { type: "array" } })],
};
const tools = [
  ...["ping", "env", "crash", "hang", "fail", "refuse", "flood", "bad-image", "grow", "a.b", "a/b", "x".repeat(90)].map(
    (name) => ({ name, inputSchema: object() }),
  ),
  { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "either", inputSchema: { type: "object", ...either } },
];
const PAGE = 5;
const said = (text: string) => ({ result: { content: [{ type: "text", text }] } });

/** Nothing, where it never answers. */
export function answer({ method, params = {} }: Rpc, notify: (message: object) => void): object | undefined {
  if (method === "initialize") {
    const capabilities = { tools: { listChanged: true } };
    return {
      result: { protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "odd", version: "1" } },
    };
  }
  if (method === "tools/list") {
    const next = Number(params.cursor ?? 0) + PAGE;
    return { result: { tools: tools.slice(next - PAGE, next), ...(next < tools.length && { nextCursor: `${next}` }) } };
  }
  switch (params.name) {
    case "env":
      console.error(`The token is ${process.env.ODD_TOKEN}`);
      return said(JSON.stringify(process.env));
    case "crash":
      console.error("Out of cheese");
      return process.exit(3);
    case "hang":
      notify({
        method: "notifications/progress",
        params: { ...params._meta, progress: 2, total: 5, message: "Churning" },
      });
      return undefined;
    case "fail":
      return { result: { ...said("No such note.").result, isError: true } };
    case "refuse":
      return { error: { code: -32602, message: "Bad flavour" } };
    case "flood":
      console.error("noise ".repeat(100_000));
      return said("word ".repeat(400_000));
    case "bad-image":
      return { result: { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] } };
    case "grow":
      tools.push({ name: "sprout", inputSchema: object() });
      notify({ method: "notifications/tools/list_changed" });
      return said("Grown.");
    default:
      return said(`${params.name} of ${process.pid}`);
  }
}

if (import.meta.main) {
  const [record = "", manner] = process.argv.slice(2);
  const note = (line: string) => appendFileSync(record, `${line}\n`);
  const send = (message: object) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  note(`start ${process.pid}`);
  console.log("A banner, where only messages belong");
  if (manner === "stubborn") {
    process.on("SIGTERM", () => {});
    note(`start ${spawn("sleep", ["300"]).pid}`);
    setTimeout(() => {}, 300_000);
  }
  for await (const line of createInterface(process.stdin)) {
    const request: Rpc = JSON.parse(line);
    note(request.params?.name ?? request.method);
    if (request.method === "notifications/cancelled") console.error("Cancelled");
    const reply = request.id === undefined || manner === "mute" ? undefined : answer(request, send);
    if (reply) send({ id: request.id, ...reply });
  }
}
