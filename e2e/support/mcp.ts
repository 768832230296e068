import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The reference server from npm. */
export const EVERYTHING = {
  command: process.execPath,
  args: [join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/server-everything/dist/index.js")],
};

/** The server in mcp-server.ts, which notes in `record` each start and all that it is sent. */
export function oddServer(record: string, manner: "plain" | "mute" | "stubborn" = "plain") {
  const noted = () => (existsSync(record) ? readFileSync(record, "utf8").trim().split("\n") : []);
  return {
    config: { command: process.execPath, args: [join(import.meta.dirname, "mcp-server.ts"), record, manner] },
    noted,
    pids: () => noted().flatMap((line) => (line.startsWith("start ") ? Number(line.slice("start ".length)) : [])),
  };
}
