import { spawnSync } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { isatty, ReadStream } from "node:tty";
import { messageOf, ParlorError } from "../../contract/errors.ts";
import type { Answer, Pending, Question } from "../../contract/pending.ts";
import { replyFrom } from "../answers.ts";
import type { HostConnection } from "../connect.ts";
import { describePending } from "../describe-pending.ts";
import { say } from "../output.ts";
import { nameQuestion } from "../wait.ts";

/**
 * A background job that read the terminal would be suspended. Commands that share the foreground, as under
 * `xargs -P`, have no terminal on stdin, and must not take a yes that was meant for another.
 */
export function hasKeyboard(usedStdin: boolean): boolean {
  return isatty(2) && (isatty(0) || usedStdin) && isInForeground();
}

function isInForeground(): boolean {
  if (process.platform === "win32") return true;
  if (process.platform !== "linux")
    return spawnSync("ps", ["-o", "stat=", "-p", String(process.pid)]).stdout?.includes("+");
  const [, , group, , , foreground] = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return group === foreground;
}

type Reply = Pick<Answer, "allowed" | "text" | "chosen">;

interface Prompt {
  shown: Question;
  words: string;
  /** Nothing, for a line that is no answer. */
  read(line: string): Reply | undefined;
}

/** For what one line can settle. Only a whole line that is a yes or a no answers an approval. */
export function promptFor(question: Question): Prompt | undefined {
  if (question.kind === "question")
    return {
      shown: question,
      words: "Your answer: ",
      read: (line) => (line ? { allowed: true, ...replyFrom(question, line.split(" ")) } : undefined),
    };
  if (question.kind !== "approval") return undefined;
  return {
    // Only a single yes is offered here.
    shown: { ...question, scopes: [] },
    words: "Allow it? y, or n and an optional note: ",
    read(line) {
      const { yes, no, note } = /^(?:(?<yes>y|yes)|(?<no>n|no)(?:\s+(?<note>.+))?)$/i.exec(line)?.groups ?? {};
      return yes || no ? { allowed: !!yes, text: note } : undefined;
    },
  };
}

/** Gives up when the question is `settled` elsewhere. */
export async function askAtKeyboard(
  host: HostConnection,
  pending: Pending,
  { shown, words, read }: Prompt,
  settled: AbortSignal,
): Promise<void> {
  async function isSettledBy(line: string): Promise<boolean> {
    try {
      const reply = read(line.trim());
      if (reply) await host.call("pending.settle", { id: pending.id, ...reply });
      return reply !== undefined;
    } catch (error) {
      if (!(error instanceof ParlorError) || error.code !== "invalid") throw error;
      await say(error.message);
      return false;
    }
  }

  let input: ReadStream | undefined;
  try {
    input = new ReadStream(openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r"));
    await say(describePending({ ...pending, question: shown }));
    process.stderr.write(words);
    for await (const line of createInterface({ input, terminal: false, signal: settled })) {
      if (await isSettledBy(line)) return;
      process.stderr.write(words);
    }
    await (settled.aborted ? say(`\n${pending.id} was settled elsewhere.`) : nameQuestion(pending));
  } catch (error) {
    await say(messageOf(error));
  } finally {
    input?.destroy();
  }
}
