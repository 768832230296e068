import { ParlorError } from "../contract/errors.ts";
import { inert, inertJson } from "../contract/visible.ts";

function writeLine(stream: NodeJS.WriteStream, text: string): Promise<NodeJS.ErrnoException | null | undefined> {
  // Text from a model must not drive a terminal. A pipe or a file gets it unchanged.
  const shown = stream.isTTY ? inert(text) : text;
  // The callback below gets the error; unheard, the stream would also throw it.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return new Promise((resolve) => stream.write(shown.endsWith("\n") ? shown : `${shown}\n`, resolve));
}

/** A result, on stdout. A reader that has seen enough, such as `head`, is no failure. */
export async function print(text: string): Promise<void> {
  if (text === "") return;
  const error = await writeLine(process.stdout, text);
  if (error && error.code !== "EPIPE")
    throw new ParlorError("storage", `The output could not be written (${error.message}).`);
}

export function printJson(value: unknown): Promise<void> {
  return print(inertJson(JSON.stringify(value, null, 2)));
}

export function printTable(rows: string[][]): Promise<void> {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  return print(lines.map((line) => line.trimEnd()).join("\n"));
}

/** Swedish is the locale that writes 2027-01-03 09:00:00. */
export const localTime = (time: string | number) => new Date(time).toLocaleString("sv");

/** Progress or an error, on stderr. */
export async function say(sentence: string): Promise<void> {
  await writeLine(process.stderr, sentence);
}
