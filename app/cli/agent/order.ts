import { createReadStream } from "node:fs";
import type { Command } from "commander";
import type { CallInput } from "../../contract/calls.ts";
import { MAX_IMAGES, MAX_IMAGES_BYTES } from "../../contract/delegate.ts";
import { ParlorError } from "../../contract/errors.ts";
import { formatBytes } from "../../contract/format-bytes.ts";
import { absolutePath } from "../options.ts";
import { readTextFile } from "../stdin-text.ts";
import { unreadable } from "../unreadable.ts";
import { EFFORTS, type OrderOptions, parseList } from "./options.ts";

// Files are opened here, with the caller's own rights, and never by the host.

const STDIN = "-";

export function readsStdin(words: string[], { prompt, file }: OrderOptions): boolean {
  return [prompt, file, words.at(-1)].includes(STDIN);
}

export async function readOrder(words: string[], options: OrderOptions, command: Command) {
  const { cwd, commands, text } = readWords(words, options, command);
  const here = process.cwd();

  const { readOnly, writable = [], systemPromptFile, maxUsd: usd, maxTurns: turns, maxTokens: tokens } = options;
  const effort = options.effort ?? options.thinking;

  const parts = [options.prompt, text].filter((part) => part !== undefined && part !== STDIN);
  if (options.file !== undefined && options.file !== STDIN) parts.push(await readTextFile(options.file));
  if (parts.length === 0 && !readsStdin(words, options))
    command.error("error: give it a job with --prompt, --file or -");

  return {
    prompt: parts.join("\n\n"),
    images: await readImages(options.image ?? []),
    name: options.name,
    role: options.agent,
    model: options.model,
    thinking: effort === "max" ? EFFORTS.max : effort,
    tools: toolsOf(options.tools),
    folder: absolutePath(cwd ?? here),
    visiblePaths: readOnly?.map(absolutePath),
    alsoVisible: readOnly ? undefined : [here],
    alsoWritable: [...writable, ...(cwd === undefined ? [] : [cwd])].map(absolutePath),
    allowedCommands: commands === undefined ? undefined : parseList(commands),
    network: options.network,
    noEscalate: !options.escalate,
    minimal: options.minimal,
    systemPrompt: systemPromptFile === undefined ? options.systemPrompt : await readTextFile(systemPromptFile),
    budget: { usd, turns, tokens },
  } satisfies CallInput<"delegate.spawn">;
}

/** One bare word may be a mistyped command, which must not start a job. After `spawn` it cannot be. */
function readWords(words: string[], options: OrderOptions, command: Command) {
  const [cwd, commands, text] = words;
  if (words.length === 3) return { cwd, commands, text };
  if (words.length === 0 || (words.length === 1 && (cwd === STDIN || options.async))) return { text: cwd };
  return command.error(`error: '${cwd}' is no command; a job is --prompt TEXT, or <cwd> <allowed-commands> <prompt>`);
}

function toolsOf(names: string[] | undefined): string[] | "full" | undefined {
  const word = names?.join().toLowerCase();
  if (word === "auto") return undefined;
  if (word === "full") return word;
  // An MCP server's names keep their case.
  return names?.map((name) => (name.startsWith("mcp") ? name : name.toLowerCase())).filter((name) => name !== "output");
}

export async function readSchema({ schema, schemaB64 }: OrderOptions): Promise<string | undefined> {
  if (schema !== undefined) return readTextFile(schema);
  return schemaB64 === undefined ? undefined : new TextDecoder().decode(Buffer.from(schemaB64, "base64"));
}

async function readImages(files: string[]): Promise<{ name: string; base64: string }[]> {
  const tooMuch = `A prompt takes at most ${MAX_IMAGES} images, of ${formatBytes(MAX_IMAGES_BYTES)} together.`;
  if (files.length > MAX_IMAGES) throw new ParlorError("refused", tooMuch);
  const images = [];
  let room = MAX_IMAGES_BYTES;
  for (const name of files) {
    const bytes = Buffer.concat(await createReadStream(name, { end: room }).toArray().catch(unreadable(name)));
    room -= bytes.length;
    if (room < 0) throw new ParlorError("refused", tooMuch);
    images.push({ name, base64: bytes.toString("base64") });
  }
  return images;
}
