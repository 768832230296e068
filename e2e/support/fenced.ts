import { execFileSync } from "node:child_process";
import type { CallInput } from "../../app/contract/calls.ts";
import type { Entry, ResultBody } from "../../app/contract/entries.ts";
import type { Approval, Pending } from "../../app/contract/pending.ts";
import type { Rig } from "./in-process.ts";

export interface ToolCall {
  name: string;
  input: unknown;
}

export const read = (path: string): ToolCall => ({ name: "read", input: { path } });
export const write = (path: string, content = "changed\n"): ToolCall => ({ name: "write", input: { path, content } });

export const GIT_USER = { ".gitconfig": "[user]\n\tname = Test\n\temail = test@example.com\n" };

/** Runs a script as the user would, outside any fence. */
export function asUser({ user, folder }: Pick<Rig, "user" | "folder">, script: string): string {
  return execFileSync("bash", ["--norc", "-ec", script], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: user },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
}

/** Has the model make these calls in one reply. Resolves once the message is sent. */
export async function startCalls(rig: Rig, calls: ToolCall[], to?: string) {
  rig.model.script({ calls });
  const input = await rig.send("Go on.", { to });
  return {
    /** Waits for the run's end. */
    async results(): Promise<Entry<ResultBody>[]> {
      await rig.outcome(input);
      return (await rig.entries(to)).filter((entry) => entry.kind === "result").slice(-calls.length);
    },
  };
}

export async function nextCard(rig: Rig): Promise<Pending & { question: Approval }> {
  const { pending } = (await rig.event(({ type }) => type === "asked")) as { pending: Pending };
  return pending as Pending & { question: Approval };
}

/** Runs calls to their end, giving every card the same answer. */
export async function runCalls(
  rig: Rig,
  calls: ToolCall[],
  answer: Omit<CallInput<"pending.settle">, "id"> = { allowed: false },
) {
  const cards: Approval[] = [];
  let listening = true;
  const person = rig.connect((event) => {
    if (!listening || event.type !== "asked") return;
    cards.push(event.pending.question as Approval);
    queueMicrotask(() => person.call("pending.settle", { id: event.pending.id, ...answer }));
  });
  await person.call("host.open", {});
  const results = await (await startCalls(rig, calls)).results();
  listening = false;
  return { cards, results, texts: results.map(({ text }) => text) };
}
