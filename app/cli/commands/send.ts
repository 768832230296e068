import type { Command } from "commander";
import { attach } from "../attach.ts";
import { connectToHost, ifHostDies } from "../connect.ts";
import { type Target, toOption } from "../options.ts";
import { say } from "../output.ts";
import { pipeStdin } from "../pipe-stdin.ts";
import { printAnswer } from "../wait.ts";
import { refusalOf } from "../window-commands.ts";

interface SendOptions extends Target {
  attach?: string[];
  followUp?: true;
  requestId?: string;
  wait: boolean;
}

export function addSend(program: Command): void {
  program
    .command("send")
    .description("send a message, wait for the run that takes it, and print its answer")
    .argument("[text...]", "the message; a last - adds stdin, of any size up to 2 GB")
    .addOption(toOption())
    .option("--attach <file>", "send a file with it; may be repeated", (file, files: string[] = []) => [...files, file])
    .option("--follow-up", "wait for the current run to end, instead of steering it")
    .option("--request-id <id>", "the same id again joins the first message instead of sending another")
    .option("--no-wait", "return once the message is committed")
    .action(send);
}

async function send(words: string[], options: SendOptions, command: Command): Promise<void> {
  const { to, attach: files = [], followUp, wait, requestId = newRequestId() } = options;
  if (words.length + files.length === 0) command.error("error: give it a message, or a file with --attach");
  const refusal = refusalOf(words.join(" "));
  if (refusal) command.error(`error: ${refusal}`);
  const host = await connectToHost();
  const parts = words.at(-1) === "-" ? [words.slice(0, -1).join(" "), await pipeStdin(host.call)] : [words.join(" ")];
  const text = parts.filter(Boolean).join("\n\n");
  const enclosures = await attach(host.call, to, files);
  const delivery = followUp ? "follow-up" : "steer";
  const submit = () => host.call("agent.send", { to, text, enclosures, requestId, delivery });
  const sent = wait
    ? printAnswer(host, submit)
    : submit().then(({ agent }) => say(`Sent to ${agent} as request ${requestId}.`));
  await sent.catch(
    ifHostDies(
      `Parlor went away before it answered. Start it, then send the same text with --request-id ${requestId} to join the work.`,
    ),
  );
}

/** Unique, not secret, which spares every command the loading of `node:crypto`. */
function newRequestId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
}
