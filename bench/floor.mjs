// The least that a durable agent can do, to show what is left to gain: each message is serialised once, and each
// round is one commit with synchronous=FULL. Usage: node floor.mjs URL DATABASE CONVERSATIONS.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { createParser } from "eventsource-parser";

const [url, database, conversations] = process.argv.slice(2);
const db = new Database(database);
db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS messages (body TEXT)");
const insert = db.prepare("INSERT INTO messages VALUES (?)");

/** The text or arguments that an event adds, in any of the three formats. */
function deltaOf({ delta, choices }) {
  const chat = choices?.[0]?.delta;
  if (chat) return chat.content ?? chat.tool_calls?.[0].function.arguments ?? "";
  return typeof delta === "string" ? delta : (delta?.text ?? delta?.partial_json ?? "");
}

async function ask(body) {
  const [response] = await once(request(url, { method: "POST" }).end(body), "response");
  let reply = "";
  const parser = createParser({
    onEvent({ data }) {
      if (data !== "[DONE]") reply += deltaOf(JSON.parse(data));
    },
  });
  await once(response.setEncoding("utf8").on("data", parser.feed), "close");
  return reply;
}

async function converse() {
  const history = Buffer.allocUnsafeSlow(8 * 2 ** 20);
  let length = history.write('"Go"');
  for (;;) {
    const reply = await ask(history.subarray(0, length));
    const callAt = reply.indexOf("{");
    const { path, command } = callAt < 0 ? {} : JSON.parse(reply.slice(callAt));
    const result = command ? await promisify(execFile)("bash", ["-c", command]) : path && readFileSync(path, "utf8");
    const round = JSON.stringify({ reply, result });
    insert.run(round);
    if (callAt < 0) return;
    length += history.write(round, length);
  }
}

await Promise.all(Array.from({ length: Number(conversations) }, converse));
