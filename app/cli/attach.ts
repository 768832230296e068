import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { pastLimits, UPLOAD_PIECE_BYTES } from "../contract/attachment-limits.ts";
import type { Client } from "../contract/client.ts";
import type { Attachment } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import { upload } from "../contract/upload.ts";
import { say } from "./output.ts";
import { unreadable } from "./unreadable.ts";

// Files are opened here, with the caller's own rights, and never by the host.

/** Uploads files for a message to `to`. Nothing is uploaded if one is missing, or if they are past a limit. */
export async function attach(call: Client["call"], to: string | undefined, typed: string[]): Promise<Attachment[]> {
  const files = await Promise.all([...new Set(typed)].map(measure));
  const problem = pastLimits(files);
  if (problem) throw new ParlorError("refused", problem);

  const attachments: Attachment[] = [];
  for (const { path, name } of files) attachments.push(await upload(call, name, piecesOf(path)));
  const warning = attachments.some(({ kind }) => kind === "image") && (await call("attachments.warning", { to }));
  if (warning) await say(warning);
  return attachments;
}

async function measure(path: string) {
  const found = await stat(path).catch(unreadable(path));
  if (found.isDirectory())
    throw new ParlorError("invalid", `${path} is a folder. Attach the files in it, or name it in your message.`);
  return { path, name: basename(path), bytes: found.size };
}

async function* piecesOf(path: string): AsyncGenerator<string> {
  try {
    for await (const piece of createReadStream(path, { highWaterMark: UPLOAD_PIECE_BYTES }))
      yield piece.toString("base64");
  } catch (error) {
    unreadable(path)(error);
  }
}
