// What must hold after the scenario, wherever it was cut.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { callId, type Entry } from "../../app/contract/entries.ts";
import { processesOf } from "./processes.ts";
import { EFFECTS, PIECES, pieceIn, SCOOPS } from "./script.ts";
import type { Victim } from "./victim.ts";

export async function checkPromises(victim: Victim, entries: Record<string, Entry[]>, deaths: number): Promise<void> {
  const { cone = [] } = entries;
  assert.deepEqual(victim.model.rejected, [], "every request is legal");
  checkMessages(cone);
  checkLicks(cone);
  checkCalls(victim, Object.values(entries).flat());
  checkProgram(victim, cone, deaths);
  checkRewind(victim);
  assert.deepEqual(processesOf(victim.home), [], "no process is left");

  const db = new Database(victim.home.database);
  const verdicts = [db.pragma("integrity_check", { simple: true }), db.pragma("foreign_key_check")];
  db.close();
  assert.deepEqual(verdicts, ["ok", []], "the database passes its checks");
}

function checkMessages(cone: Entry[]): void {
  const said = cone.flatMap((entry) => (entry.kind === "user" ? entry.text : []));
  assert.deepEqual(said, ["Task: job", "A steer", "A follow-up", "Task: last"], "no message is lost or doubled");
  const endings = cone.flatMap((entry) => (entry.kind === "end" && entry.outcome !== "done" ? entry : []));
  assert.deepEqual(endings, [], "every run ends well");
  assert.ok(
    cone.some(({ kind }) => kind === "summary"),
    "the conversation was compacted",
  );
}

function checkLicks(cone: Entry[]): void {
  const licks = cone.flatMap((entry) => (entry.kind === "lick" ? entry.lick : []));
  const times = (text: string) => licks.flatMap(({ line, body }) => `${line}\n${body}`.split(text).slice(1)).length;
  const once = ["Build failed", "invoice.txt", ...SCOOPS.map((name) => `Report of ${name}.`)];
  for (const text of once) assert.equal(times(text), 1, `"${text}" arrives in exactly one lick`);
  assert.equal(licks.filter(({ channel }) => channel === "bash").length <= 1, true, "a command ends at most once");
}

/** Each call has one result. A command that succeeded ran once, and one that a crash cut off at most once. */
function checkCalls({ folder }: Victim, entries: Entry[]): void {
  const ran = readFileSync(join(folder, EFFECTS), "utf8").trim().split("\n");
  assert.deepEqual(ran, [...new Set(ran)], "no command ran twice");
  for (const entry of entries) {
    for (const [index, block] of (entry.kind === "assistant" ? entry.blocks : []).entries()) {
      if (block.type !== "call") continue;
      const results = entries.flatMap((one) =>
        one.kind === "result" && one.call === callId(entry.id, index) ? one : [],
      );
      const { status, text = "" } = results[0] ?? {};
      const { command = "", path = "", background } = block.input as Record<string, string | undefined>;
      assert.equal(results.length, 1, `${block.name} has one result`);
      if (block.name === "bash" && text.startsWith("Interrupted")) continue;
      assert.equal(status, "ok", `${block.name} succeeds: ${text}`);
      if (block.name === "bash" && !background) assert.ok(ran.includes(command.split(" ")[1] ?? ""), `${command} ran`);
      if (block.name === "write") assert.equal(readFileSync(join(folder, path), "utf8"), `Written to ${path}\n`);
      if (block.name === "ask_user") assert.match(text, /Mint/, "the answer reaches the model");
    }
  }
}

function checkProgram({ model }: Victim, cone: Entry[], deaths: number): void {
  const answer = cone.find((entry) => entry.kind === "result" && entry.text.includes("Saw piece"));
  for (const piece of PIECES) {
    assert.equal(
      answer?.kind === "result" && answer.text.split(`Saw ${piece}.`).length,
      2,
      `${piece} is in the answer`,
    );
    const asked = model.requests.filter((request) => pieceIn(request) === piece).length;
    assert.ok(asked <= 1 + deaths, `${piece} is asked for again only if a crash cut it off`);
  }
}

function checkRewind({ folder }: Victim): void {
  const left = ["junk.txt", "by-bash.txt", "by-scoop.txt"].filter((name) => existsSync(join(folder, name)));
  assert.deepEqual(left, [], "the rewind takes back the turn's files, and its scoop's");
}
