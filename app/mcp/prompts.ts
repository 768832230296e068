import { ParlorError } from "../contract/errors.ts";
import { MAX_MESSAGE_CHARS } from "../contract/limits.ts";
import type { McpPrompt } from "../contract/mcp.ts";
import { textOfBlock } from "./content.ts";
import type { Server } from "./server.ts";

/** Words go to the arguments in order, and the last takes the rest. Quotes group words, and `name=value` names one. */
function readArguments(typed: string, names: string[]): Record<string, string> {
  const values = new Map<string, string>();
  const unnamed: string[] = [];
  for (const [word, name = "", value = ""] of typed.matchAll(/(?:([\w-]+)=)?("[^"]*"|\S+)/g)) {
    const unquoted = value.replace(/^"(.*)"$/s, "$1");
    if (names.includes(name)) values.set(name, unquoted);
    else unnamed.push(name ? word : unquoted);
  }
  const left = names.filter((name) => !values.has(name));
  for (const [index, name] of left.slice(0, unnamed.length).entries())
    values.set(name, unnamed.slice(index, index === left.length - 1 ? undefined : index + 1).join(" "));
  return Object.fromEntries(values);
}

export function promptsOf(servers: Server[]): McpPrompt[] {
  return servers.flatMap(({ name, catalog }) => catalog()?.prompts.map((one) => ({ ...one, server: name })) ?? []);
}

export function expandPrompt(server: Server, name: string, args: string | Record<string, string>, signal: AbortSignal) {
  return server.use("", signal, async (client) => {
    const prompt = server.catalog()?.prompts.find((one) => one.name === name);
    if (!prompt) throw new ParlorError("not-found", `The MCP server ${server.name} has no prompt named "${name}".`);
    const names = prompt.arguments.map((one) => one.name);
    const values = typeof args === "string" ? readArguments(args, names) : args;
    const missing = prompt.arguments.find((one) => one.required && !values[one.name]);
    if (missing) throw new ParlorError("invalid", `${name} needs ${missing.name}. It takes: ${names.join(", ")}.`);

    const { messages } = await client.getPrompt(
      { name, arguments: values },
      { signal, timeout: server.config.timeoutMs },
    );
    const parts = messages.map(({ role, content }) => `${role === "user" ? "" : "Assistant: "}${textOfBlock(content)}`);
    const text = server.mask(parts.join("\n\n")).trim();
    if (text && text.length <= MAX_MESSAGE_CHARS) return text;
    throw new ParlorError("invalid", `The prompt ${name} is ${text ? "longer than a message can be" : "empty"}.`);
  });
}
