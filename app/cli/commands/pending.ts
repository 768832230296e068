import type { Command } from "commander";
import { isAsking } from "../../contract/asking.ts";
import { ParlorError } from "../../contract/errors.ts";
import { isEcho } from "../../contract/pending.ts";
import { describeScope } from "../../contract/permission-wording.ts";
import { revealedLine } from "../../contract/visible.ts";
import { replyFrom, valuesFrom } from "../answers.ts";
import { callHost } from "../connect.ts";
import { describePending } from "../describe-pending.ts";
import { countUpTo, jsonOption, type Listing } from "../options.ts";
import { print, printJson, say } from "../output.ts";
import { readFileOrStdin, readMessage } from "../stdin-text.ts";

const parseScope = countUpTo(99, "Give a number that `parlor pending` shows.");

interface ApproveOptions {
  always?: true;
  scope?: number;
  plan?: string;
}

export function addPending(program: Command): void {
  program.command("pending").description("show what waits for you").addOption(jsonOption()).action(list);

  program
    .command("approve")
    .description("allow a parked call, or accept a plan or a refinement")
    .argument("<id>", "from `parlor pending`")
    .option("--always", "allow it from now on, for this cone")
    .option("--scope <number>", "as --always, where `parlor pending` offers more than one", parseScope)
    .option("--plan <file>", "accept your own version of a plan; - reads it from stdin")
    .action(approve);

  program
    .command("deny")
    .description("deny a parked call, reject a plan, or dismiss a question")
    .argument("<id>", "from `parlor pending`")
    .argument("[note...]", "what the cone should know or do instead")
    .action(async (id: string, note: string[]) => {
      const { question } = await callHost("pending.settle", { id, allowed: false, text: note.join(" ") || undefined });
      await print(`${isAsking(question) ? "Dismissed" : "Denied"}: ${revealedLine(question.summary)}`);
    });

  program
    .command("answer")
    .description("answer a question or fill in a form; a run that asks whether to go on takes the words as a steer")
    .argument("<id>", "from `parlor pending`")
    .argument("<text...>", "words, choices by text or number, or a form's NAME=VALUE pairs or JSON; - reads stdin")
    .option("--text", "take the words as they are, even if they name a choice")
    .action(answer);
}

async function answer(typed: string, given: string[], options: { text?: true }): Promise<void> {
  const id = typed.trim().toLowerCase();
  const words = given.join() === "-" ? [await readMessage(process.stdin)] : given;
  const text = words.join(" ").trim();
  if (!text) throw new ParlorError("invalid", "The answer is empty.");
  const asked = (await callHost("pending.list", {})).find((one) => one.id === id)?.question;
  // Words must never pass for a yes to something else.
  if (asked && asked.kind !== "check-in" && !isAsking(asked))
    throw new ParlorError(
      "refused",
      `${id} needs a yes or a no. Use \`parlor approve ${id}\` or \`parlor deny ${id}\`.`,
    );
  const reply =
    asked?.kind === "form"
      ? { values: valuesFrom(asked, words) }
      : asked?.kind === "question" && !options.text
        ? replyFrom(asked, words)
        : { text };
  const { question } = await callHost("pending.settle", { id, allowed: asked !== undefined, ...reply });
  const chosen = "chosen" in reply ? (reply.chosen ?? []) : [];
  await print(
    [`Answered: ${question.summary}`, ...chosen.map((choice) => `Chose: ${choice}`)].map(revealedLine).join("\n"),
  );
}

async function list({ json }: Listing): Promise<void> {
  const host = await callHost("host.open", {});
  const pending = host.pending.filter((one) => !isEcho(one));
  if (json)
    return printJson(pending.map((one) => ({ ...one, kind: one.question.kind, summary: one.question.summary })));
  const halted = host.agents.flatMap(({ id, halted }) =>
    halted ? `${id}  ${revealedLine(halted)}\n  \`parlor retry --to ${id}\`, or send it a message.` : [],
  );
  if (pending.length + halted.length === 0) return say("Nothing is waiting for you.");
  await print([...pending.map(describePending), ...halted].join("\n\n"));
}

async function approve(id: string, options: ApproveOptions): Promise<void> {
  const { plan, scope } = options;
  const always = scope === undefined ? options.always && 0 : scope - 1;
  const text = plan === undefined ? undefined : await readFileOrStdin(plan);
  const { question } = await callHost("pending.settle", { id, allowed: true, always, text });
  const granted = question.kind === "approval" && always !== undefined && question.scopes[always];
  await print(
    `Allowed: ${revealedLine(question.summary)}${granted ? `\nAlways allowed: ${describeScope(granted)}` : ""}`,
  );
}
