import { isUtf8 } from "node:buffer";
import { fstatSync } from "node:fs";
import { UPLOAD_PIECE_BYTES } from "../contract/attachment-limits.ts";
import type { Client } from "../contract/client.ts";
import { MAX_SLOT_BYTES, tooLargeForSlot } from "../contract/slots.ts";
import { readMessage } from "./stdin-text.ts";

/** Up to here, stdin fits any model's window. Of more, the host decides whether it is a message or a slot. */
const MAX_PLAIN_BYTES = 8 * 1024;

/** Returns a short stdin as text. A long one, or one in UTF-16, is streamed to the host, for this connection's next message. */
export async function pipeStdin(call: Client["call"]): Promise<string | undefined> {
  if (fstatSync(0).size > MAX_SLOT_BYTES) throw tooLargeForSlot("The input");
  let held: Buffer[] = [];
  let bytes = 0;
  let sending: Promise<unknown> | undefined;

  /** The next piece is read while the host stores this one. */
  async function send() {
    const all = Buffer.concat(held);
    held = [];
    for (let at = 0; at < all.length; at += UPLOAD_PIECE_BYTES) {
      const base64 = all.toString("base64", at, at + UPLOAD_PIECE_BYTES);
      await sending;
      sending = call("attachments.pipe", { base64 });
      sending.catch(() => {});
    }
  }

  for await (const chunk of process.stdin) {
    held.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_PLAIN_BYTES) await send();
  }
  if (!sending && isUtf8(Buffer.concat(held))) return readMessage(held);
  await send();
  await sending;
  return undefined;
}
