import type { Agent } from "../../contract/agents.ts";
import type { Entry } from "../../contract/entries.ts";
import type { Pending } from "../../contract/pending.ts";
import { revealedLine } from "../../contract/visible.ts";
import type { HostConnection } from "../connect.ts";
import { say } from "../output.ts";
import { nameQuestion } from "../wait.ts";

const MAX_PROGRESS_CHARS = 100;

/**
 * For the user's own shell: shows a one-shot's calls on a terminal, and brings up whatever it or its own one-shots
 * ask. Progress is whole lines, so that several commands can share a screen. Returns what ends it.
 */
export function followOneShot(host: HostConnection, id: string, usedStdin: boolean): () => void {
  const family = new Set([id]);
  const open = new Map<string, AbortController>();
  let turn = Promise.resolve();
  let shownThrough = 0;

  function adopt({ id, scoop }: Agent) {
    if (scoop && family.has(scoop.parent)) family.add(id);
  }

  function raise(pending: Pending) {
    if (!family.has(pending.agent) || open.has(pending.id)) return;
    const settled = new AbortController();
    open.set(pending.id, settled);
    turn = turn.then(async () => {
      const { askAtKeyboard, hasKeyboard, promptFor } = await import("./keyboard.ts");
      if (settled.signal.aborted) return;
      const prompt = promptFor(pending.question);
      if (prompt && hasKeyboard(usedStdin)) await askAtKeyboard(host, pending, prompt, settled.signal);
      else await nameQuestion(pending);
    });
  }

  function show(entry: Entry) {
    if (entry.kind !== "assistant" || entry.id <= shownThrough) return;
    shownThrough = entry.id;
    for (const block of entry.blocks) {
      if (block.type !== "call") continue;
      const target = Object.values(block.input ?? {}).find((value) => typeof value === "string") ?? "";
      void say(revealedLine(`${id.replace("scoop:", "")} · ${block.name} ${target}`.slice(0, MAX_PROGRESS_CHARS)));
    }
  }

  host.onEvent((event) => {
    if (event.type === "agent") adopt(event.agent);
    if (event.type === "asked") raise(event.pending);
    if (event.type === "settled") open.get(event.id)?.abort();
    if (event.type === "entry") show(event.entry);
  });

  // The command's own call reports a host that has gone.
  const ignore = () => {};
  host.call("host.open", {}).then(({ agents, pending }) => {
    agents.forEach(adopt);
    pending.forEach(raise);
  }, ignore);
  if (process.stderr.isTTY) {
    void say(`${id.replace("scoop:", "")} · started`);
    host.call("chat.open", { to: id }).then(({ entries }) => {
      entries.slice(entries.findLastIndex(({ kind }) => kind === "user")).forEach(show);
    }, ignore);
  }

  return () => {
    for (const settled of open.values()) settled.abort();
  };
}
