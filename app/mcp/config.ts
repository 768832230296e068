import * as z from "zod";
import { DAY_MS } from "../contract/durations.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Environment } from "../home.ts";
import { parseJsonFile } from "../settings/json-file.ts";

/** How long a call may go without an answer or any progress. */
const CALL_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = DAY_MS;
/** Each is saved by itself, and then started to show whether it works. */
const MAX_PASTED_SERVERS = 100;

/**
 * `${NAME}`, `${NAME:-default}` and `${env:NAME}`. VS Code's `${input:name}` is one that is never set.
 * A default cannot hold `${`, so that unclosed ones are not each read to the end of the text.
 */
export const VARIABLE = /\$\{(?:env:)?(\w+|input:[\w.-]+)(?::-((?:(?!\$\{)[^}])*))?\}/g;

const text = z
  .union([z.string(), z.number(), z.boolean()], "write it as text")
  .transform(String)
  .refine((value) => !value.includes("\0"), "it cannot hold a NUL character");
const header = text.pipe(
  z
    .string()
    .trim()
    .regex(/^[\x20-\x7e]*$/, "write it on one line, in ASCII"),
);

/** Keys that only other programs know are ignored, so that their files can be pasted. */
const configSchema = z
  .object({
    command: text.pipe(z.string().trim().min(1, "name a program")).optional(),
    args: z.array(text, "write it as a list").default([]),
    env: z.record(z.string(), text).default({}),
    cwd: text.optional(),
    url: z.url({ protocol: /^https?$/, error: "give an http or https address" }).optional(),
    type: z.string().toLowerCase().optional(),
    headers: z.record(z.string().regex(/^[\w-]+$/), header).default({}),
    oauth: z
      .object({
        clientId: z.string(),
        clientSecret: z.string().optional(),
        callbackPort: z.int().min(1).max(65_535).optional(),
      })
      .optional(),
    perAgent: z.boolean().default(false),
    timeoutMs: z.int().positive().max(MAX_TIMEOUT_MS).default(CALL_TIMEOUT_MS),
    disabled: z.boolean().default(false),
  })
  .refine(({ command, url }) => !command !== !url, 'give either a "command" or a "url"')
  .refine(({ url }) => !URL.parse(url ?? "")?.password, 'put the password of its "url" in "headers"');

export type ServerConfig = z.output<typeof configSchema>;

/** The config, or a sentence that never quotes a value. */
export function readConfig(written: unknown): ServerConfig | string {
  const { data, error } = configSchema.safeParse(written);
  const [issue] = error?.issues ?? [];
  return data ?? `Its settings cannot be used: ${[issue?.path.join("."), issue?.message].filter(Boolean).join(": ")}.`;
}

/** The servers in a whole Claude Desktop config, in its `mcpServers`, or in a few lines cut from that. */
export function readPasted(pasted: string): [string, unknown][] {
  const trimmed = pasted
    .trim()
    .replace(/^```\w*|```$/g, "")
    .trim();
  const record = z.record(z.string(), z.unknown());
  const whole = parseJsonFile("The pasted text", trimmed.startsWith('"') ? `{${trimmed}}` : trimmed || "{}", record);
  const inner = whole.mcpServers ?? whole.servers ?? whole;
  const { data = {} } = z.record(z.string().min(1).max(128), z.looseObject({})).safeParse(inner);
  const servers = Object.entries(data);
  if (servers.length === 0)
    throw new ParlorError("invalid", 'It names no server. Write { "notes": { "command": "…" } }, or give a "url".');
  if (servers.length > MAX_PASTED_SERVERS)
    throw new ParlorError("invalid", `Nothing was added: paste at most ${MAX_PASTED_SERVERS} servers at a time.`);
  for (const [name, written] of servers) {
    const config = readConfig(written);
    if (typeof config === "string")
      throw new ParlorError("invalid", `Nothing was added, because of the server "${name}". ${config}`);
  }
  return servers;
}

/** Its `env` and `headers`, with the user's variables in place. */
export function withVariables(config: ServerConfig, user: Environment): ServerConfig {
  function lookUp(written: string, name: string, fallback?: string): string {
    const value = user[name] || fallback;
    if (value !== undefined) return value;
    throw new Error(`Its settings name ${written}, which is not set. Set it and restart Parlor, or write its value.`);
  }
  const filled = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.replace(VARIABLE, lookUp)]));
  return { ...config, env: filled(config.env), headers: filled(config.headers) };
}
