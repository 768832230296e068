import { createHmac, randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { join } from "node:path";
import { isToken } from "../sockets/token.ts";
import { writeAtomically } from "../store/write-atomically.ts";
import type { Content } from "./event.ts";

const MAX_PAYLOAD_BYTES = 1024 ** 2;
/** What a model reads at once. The rest is in a file. */
const MAX_BODY_CHARS = 20_000;

const ID_HEADERS = ["x-github-delivery", "idempotency-key", "webhook-id"];
const CREDENTIAL =
  /auth|cookie|token|secret|signature|hmac|passw|credential|session|jwt|assertion|(?<!idempotency-)key/;

export function isSigned(headers: IncomingHttpHeaders, payload: Buffer, secret: string): boolean {
  const expected = `sha256=${createHmac("sha256", secret).update(payload).digest("hex")}`;
  return isToken(String(headers["x-hub-signature-256"]).toLowerCase(), expected);
}

export function eventIdOf(headers: IncomingHttpHeaders): string | undefined {
  return ID_HEADERS.map((name) => headers[name]?.toString()).find(Boolean);
}

/** Nothing, if it is too large. The rest is read and dropped, so that the sender gets to hear the answer. */
export async function readPayload(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  return bytes > MAX_PAYLOAD_BYTES ? undefined : Buffer.concat(chunks);
}

export function requestText(headers: IncomingHttpHeaders, payload: Buffer): string {
  const shown = Object.entries(headers).flatMap(([name, value]) => (CREDENTIAL.test(name) ? [] : `${name}: ${value}`));
  return `${shown.join("\n")}\n\n${payload.toString()}`;
}

/** The file is on disk before the lick that names it. */
export async function fitBody(text: string, folder: string): Promise<Pick<Content, "body" | "overflow">> {
  if (text.length <= MAX_BODY_CHARS) return { body: text };
  const path = join(folder, `${randomUUID()}.txt`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeAtomically(path, text);
  return {
    body: `${text.slice(0, MAX_BODY_CHARS)}\n[Cut after ${MAX_BODY_CHARS} of ${text.length} characters. The whole is in ${path} ]`,
    overflow: { path, bytes: Buffer.byteLength(text) },
  };
}
