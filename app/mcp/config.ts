import { isAbsolute } from "node:path";
import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { parseJsonFile } from "../settings/json-file.ts";
import { isCredential } from "../shell/environment.ts";

/** How long a call may go without an answer or any progress. */
const CALL_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 24 * 3_600_000;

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
  const trimmed = pasted.trim();
  const record = z.record(z.string(), z.unknown());
  const whole = parseJsonFile("The pasted text", trimmed.startsWith('"') ? `{${trimmed}}` : trimmed || "{}", record);
  const inner = whole.mcpServers ?? whole.servers ?? whole;
  const { data = {} } = z.record(z.string().min(1).max(128), z.looseObject({})).safeParse(inner);
  const servers = Object.entries(data);
  if (servers.length === 0)
    throw new ParlorError("invalid", 'It names no server. Write { "notes": { "command": "…" } }, or give a "url".');
  for (const [name, written] of servers) {
    const config = readConfig(written);
    if (typeof config === "string")
      throw new ParlorError("invalid", `Nothing was added, because of the server "${name}". ${config}`);
  }
  return servers;
}

/** What is named like a credential, or looks like one. A folder or a user's name must stay readable. */
export function secretsIn({ env, headers, args, url, oauth }: ServerConfig): string[] {
  const flags = args.map(
    (arg, index) => /^(-[\w-]+|\w+)=(.*)/s.exec(arg)?.slice(1) ?? [args[index - 1]?.match(/^-.*/)?.[0], arg],
  );
  const named = [...Object.entries({ ...env, ...headers }), ...flags, ...(URL.parse(url ?? "")?.searchParams ?? [])];
  const found = named.flatMap(([name = "", value = ""]) => {
    const isRandom = /^(?=.*\d)[\w+=-]{20,}$/.test(value);
    const isSecret = isRandom || /authorization/i.test(name) || isCredential(name.replaceAll("-", "_"), value);
    if (!isSecret || isAbsolute(value) || /^(-|true$|false$)/.test(value)) return [];
    return [value.replace(/^(bearer|basic|token) +/i, ""), URL.parse(value)?.password ?? ""];
  });
  return [...found, oauth?.clientSecret ?? ""].filter(Boolean);
}
