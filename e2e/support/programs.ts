import type { SeenRequest } from "../scripted-model/index.ts";

/** What a program's request holds: a piece or some results, and the task. Nothing for an agent's own request. */
export function pieceIn({ system, messages }: Pick<SeenRequest, "system" | "messages">) {
  const [, , place = "", text, task = ""] =
    /^<(data-\w+)>\n\[(.*?)\]\n(.*)\n<\/\1>\n\nTask: (.*)$/s.exec(messages[0]?.text ?? "") ?? [];
  return text === undefined ? undefined : { place, text, task, combines: system.includes("shown findings") };
}

export const loading = (path: string, name = "log") => ({ name: "env_load", input: { path, name } });
export const running = (...steps: object[]) => ({ name: "run_program", input: { steps } });

/** Lines of a busy server's log, each of 100 bytes, with `planted` lines in place of some by their number. */
export function logOf(lines: number, planted: Record<number, string> = {}): string {
  const usual = (line: number) => `request ${line} served in ${line % 97} ms `.padEnd(99, ".");
  return Array.from({ length: lines }, (_, index) => `${planted[index + 1] ?? usual(index + 1)}\n`).join("");
}
