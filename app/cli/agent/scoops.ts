import type { Command } from "commander";
import type { ScoopAnswer } from "../../contract/delegate.ts";
import { ParlorError } from "../../contract/errors.ts";
import { callHost, connectToHost } from "../connect.ts";
import { jsonOption, type Listing } from "../options.ts";
import { print, printJson, say } from "../output.ts";
import { pipeStdin } from "../pipe-stdin.ts";
import { readMessage } from "../stdin-text.ts";
import { parseSeconds } from "./options.ts";

const DEFAULT_WAIT_MS = 30_000;

/** A cell cannot begin another, or another row. */
const tabbed = (rows: string[][]) =>
  rows.map((row) => row.map((cell) => cell.replace(/\s+/g, " ")).join("\t")).join("\n");

export function addScoopCommands(program: Command): void {
  const withHandle = (name: string, description: string) =>
    program.command(name).description(description).argument("<handle>", "from `agent list`");

  program
    .command("list")
    .description("list the live scoops: handle, name, role, and working or idle")
    .option("--agents", "list the roles instead")
    .addOption(jsonOption())
    .action(list);

  withHandle("status", "show how a scoop stands").addOption(jsonOption()).action(status);

  withHandle("rename", "give a scoop another name; its handle stays")
    .argument("<name...>")
    .action(async (handle: string, name: string[]) => {
      await callHost("delegate.rename", { handle, name: name.join(" ") });
    });

  withHandle("send", "steer a scoop or give it more work; a scoop tells of progress with `send parent`")
    .argument("<text...>", "the message, or - to read it from stdin")
    .option("--follow-up", "wait for its current run to end, instead of steering it")
    .action(async (handle: string, words: string[], { followUp }: { followUp?: true }) => {
      const typed = words.join(" ");
      const host = await connectToHost();
      // A note of progress is never a slot.
      const read = () => (handle.trim().toLowerCase() === "parent" ? readMessage(process.stdin) : pipeStdin(host.call));
      const text = typed === "-" ? ((await read()) ?? "") : typed;
      await host.call("delegate.send", { handle, text, followUp }).finally(host.close);
    });

  program
    .command("wait")
    .description("wait for scoops, and print each one's answer under its handle")
    .argument("<handles...>")
    .option("--timeout <seconds>", `then exit 1 (default: ${DEFAULT_WAIT_MS / 1000})`, parseSeconds)
    .option("--notify", "return at once; the cone gets the answers as one lick")
    .action(wait);

  withHandle("stop", "drop a scoop; a lasting one's folder and every transcript stay").action((handle: string) =>
    callHost("delegate.stop", { handle }),
  );
}

async function list({ agents, json }: Listing & { agents?: true }): Promise<void> {
  if (agents) {
    const { roles, problems } = await callHost("delegate.roles", {});
    for (const problem of problems) await say(problem);
    return json ? printJson(roles) : print(tabbed(roles.map(({ name, description }) => [name, description])));
  }
  const scoops = await callHost("delegate.list", {});
  await (json
    ? printJson(scoops)
    : print(tabbed(scoops.map(({ handle, name, role, state }) => [handle, name, role ?? "-", state]))));
}

async function status(typed: string, { json }: Listing): Promise<void> {
  const found = await callHost("delegate.status", { handle: typed });
  if (json) return printJson(found);
  const { id, waitingFor, lastReport, ...facts } = found;
  await print(
    tabbed([
      ...Object.entries(facts).map(([name, value]) => [name, value ?? "-"]),
      ...waitingFor.map((question) => ["waiting", question]),
      ...(lastReport ? [["report", lastReport.status, ...(lastReport.path ? [lastReport.path] : [])]] : []),
    ]),
  );
}

async function wait(handles: string[], { timeout, notify }: { timeout?: number; notify?: true }): Promise<void> {
  if (notify) {
    await callHost("delegate.notify", { handles, timeoutMs: timeout });
    return say("The answers will come as one scoop-wait lick.");
  }
  const timeoutMs = timeout ?? DEFAULT_WAIT_MS;
  const answers = await callHost("delegate.wait", { handles, timeoutMs });
  const finished = answers.filter(({ status }) => status !== "unfinished");
  await print(finished.map(({ handle, answer }) => `## ${handle}\n${answer}`).join("\n\n"));

  const troubles: Partial<Record<ScoopAnswer["status"], string>> = {
    unfinished: `is still working after ${timeoutMs / 1000} s`,
    failed: "failed",
    stopped: "was stopped",
  };
  const sentences = answers.flatMap(({ handle, status, reason }) =>
    troubles[status] ? `${handle} ${troubles[status]}${reason ? ` (${reason})` : ""}.` : [],
  );
  if (sentences.length > 0) throw new ParlorError("refused", sentences.join(" "));
}
