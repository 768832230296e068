import type { Client } from "./client.ts";
import type { Attachment } from "./enclosures.ts";

let uploads = 0;

/** Sends a file as pieces of base64. Each waits for the last, so that other calls pass between them. */
export async function upload(call: Client["call"], name: string, pieces: AsyncIterable<string>): Promise<Attachment> {
  const place = { upload: String(uploads++), name, index: 0 };
  try {
    for await (const base64 of pieces) {
      await call("attachments.write", { ...place, base64 });
      place.index++;
    }
  } catch (error) {
    await call("attachments.cancel", { upload: place.upload }).catch(() => {});
    throw error;
  }
  return call("attachments.finish", place);
}
