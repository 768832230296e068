import type { SeenRequest } from "../scripted-model/index.ts";
import type { Rig } from "./in-process.ts";

/** Only the call that writes a summary offers no tools. */
export const isSummarising = ({ tools }: SeenRequest) => tools.length === 0;

/** Has the model make one call in a turn of its own, and returns the result as the model read it. */
export async function resultOf(rig: Rig, name: string, input: object, to?: string) {
  rig.model.script({ calls: [{ name, input }] });
  await rig.ask("Go on", { to });
  const result = rig.model.requests.at(-1)?.messages.findLast(({ role }) => role === "result");
  if (result?.role !== "result") throw new Error(`The model read no result of ${name}.`);
  return result;
}

/** The arguments with which a page of `recall` says to go on. */
export function nextPage(text: string): object | undefined {
  const input = /\[More: recall (.*)\]$/.exec(text)?.[1];
  return input && JSON.parse(input);
}

/** A turn in which the user says one thing and the model another. */
export function exchange(rig: Rig, asked: string, answer = "Noted.", to?: string) {
  rig.model.script({ text: answer });
  return rig.ask(asked, { to });
}
