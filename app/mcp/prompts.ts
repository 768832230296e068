import { ParlorError } from "../contract/errors.ts";
import { MAX_MESSAGE_CHARS } from "../contract/limits.ts";
import type { McpPrompt } from "../contract/mcp.ts";
import { textOfBlock } from "./content.ts";
import type { Server } from "./server.ts";

/** Words go to the arguments in order, and the last takes the rest as typed. Quotes group words, and `name=value` names one. */
function readArguments(typed: string, names: string[]) {
  const unquoted = (text: string) => text.replace(/^"([^"]*)"$/, "$1");
  const values = new Map<string, string>();
  let rest = typed.replace(/(?:([\w-]+)=)?("[^"]*"|\S+)\s*/g, (word, name = "", value) => {
    if (!names.includes(name) || values.has(name)) return word;
    values.set(name, unquoted(value));
    return "";
  });
  const left = names.filter((name) => !values.has(name));
  for (const name of left) {
    const word = name === left.at(-1) ? rest : (/^(?:"[^"]*"|\S*)\s*/.exec(rest)?.[0] ?? "");
    if (word) values.set(name, unquoted(word.trim()));
    rest = rest.slice(word.length);
  }
  return { values: Object.fromEntries(values), rest };
}

export function promptsOf(servers: Server[]): McpPrompt[] {
  return servers.flatMap(({ name, catalog }) => catalog()?.prompts.map((one) => ({ ...one, server: name })) ?? []);
}

/** What none of its arguments takes follows the prompt's own words. */
export async function expandPrompt(server: Server, prompt: McpPrompt, typed: string, signal: AbortSignal) {
  const { name } = prompt;
  const names = prompt.arguments.map((one) => one.name);
  const { values, rest } = readArguments(typed, names);
  const missing = prompt.arguments.find((one) => one.required && !values[one.name]);
  if (missing) throw new ParlorError("invalid", `${name} needs ${missing.name}. It takes: ${names.join(", ")}.`);

  const { messages } = await server.use("", signal, (client) =>
    client.getPrompt({ name, arguments: values }, { signal, timeout: server.config.timeoutMs }),
  );
  const parts = messages.map(({ role, content }) => `${role === "user" ? "" : "Assistant: "}${textOfBlock(content)}`);
  const text = server.mask([...parts, rest].join("\n\n")).trim();
  if (text && text.length <= MAX_MESSAGE_CHARS) return text;
  throw new ParlorError("invalid", `The prompt ${name} is ${text ? "longer than a message can be" : "empty"}.`);
}
