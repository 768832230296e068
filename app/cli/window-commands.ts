import { type BuiltInName, parseCommand } from "../contract/slash.ts";

/** What does the same from a shell, if anything does. */
const EQUIVALENTS: Record<BuiltInName, string | null> = {
  help: "--help",
  cost: "cost",
  tools: null,
  copy: "export",
  model: "configure --model MODEL",
  goal: null,
  rewind: "rewind",
  retry: "retry",
  compact: "compact",
  refine: null,
  new: "new",
  clear: "new",
};

/** Why a message is not sent: it is a command that only the window carries out, and a model would play along. */
export function refusalOf(text: string): string | undefined {
  const name = parseCommand(text)?.name;
  const found = Object.entries(EQUIVALENTS).find(([builtIn]) => builtIn === name);
  if (!found) return undefined;
  const instead = found[1] ? ` Run \`parlor ${found[1]}\` instead.` : "";
  return `/${name} is a command of the window, so nothing was sent.${instead} To send it as text, begin with a space.`;
}
