import { setImmediate as nextTick } from "node:timers/promises";
import { TextDecoder } from "node:util";
import { type Content, MAX_SLOT_BYTES, type Member, tooLargeForSlot } from "../contract/slots.ts";
import type { Core } from "../engine/core.ts";
import { encodingOf, withLineFeeds } from "../tools/encoding.ts";
import { countLineFeeds, LINE_FEED } from "./bytes.ts";
import { MARK_BYTES } from "./slot.ts";

/** Text is masked, hashed and written this much at a time, and the host breathes in between. */
const BATCH_CHARS = 64 * 1024;

export type SlotWriter = ReturnType<typeof openWriter>;

/** Turns text that comes in pieces into a slot's content, in constant memory. Disposed unfinished, it leaves nothing. */
export function openWriter({ blobs, secrets }: Pick<Core, "blobs" | "secrets">) {
  const blob = blobs.create();
  const members: Member[] = [];
  const marks = [0];
  let member = { file: null as string | null, start: 0, linesBefore: 0 };
  let masking = secrets.masking(gather);
  let batch = "";
  let bytes = 0;
  let lineFeeds = 0;
  let midLine = false;

  function gather(text: string) {
    batch += text;
  }

  /** A carriage return at the end waits, as its line feed may come next. */
  function settle(last: boolean): Buffer {
    const held = !last && /[\r\ud800-\udbff]/.test(batch.slice(-1)) ? 1 : 0;
    const data = Buffer.from(withLineFeeds(batch.slice(0, batch.length - held)));
    batch = batch.slice(batch.length - held);
    for (let at = 0; at < data.length; ) {
      const part = data.subarray(at, at + marks.length * MARK_BYTES - bytes);
      lineFeeds += countLineFeeds(part);
      at += part.length;
      bytes += part.length;
      if (bytes % MARK_BYTES === 0) marks.push(lineFeeds);
    }
    if (data.length > 0) midLine = data.at(-1) !== LINE_FEED;
    return data;
  }

  /** Most writes only fill a buffer, so the host is given its turn here. */
  const flush = (last: boolean) => Promise.all([blob.write(settle(last)), nextTick()]);

  async function endMember(last: boolean) {
    masking.end();
    masking = secrets.masking(gather);
    await flush(true);
    if (midLine && !last) {
      batch = "\n";
      await blob.write(settle(true));
    }
    members.push({ ...member, end: bytes, lines: lineFeeds + Number(midLine) - member.linesBefore, firstLine: 1 });
  }

  return {
    /** What is written from now on belongs to this file. */
    async beginFile(file: string): Promise<void> {
      if (member.file !== null) await endMember(false);
      member = { file: secrets.mask(file), start: bytes, linesBefore: lineFeeds };
    },

    /** Wait for it to keep pace with the disk. */
    async write(text: string): Promise<void> {
      masking.write(text);
      if (batch.length >= BATCH_CHARS) await flush(false);
      if (bytes > MAX_SLOT_BYTES) throw tooLargeForSlot("The text");
    },

    async finish(): Promise<Content> {
      await endMember(true);
      return { blob: await blob.finish(), base: 0, bytes, lines: lineFeeds + Number(midLine), members, marks };
    },

    [Symbol.asyncDispose]: blob[Symbol.asyncDispose],
  };
}

/** Text that is already in memory, without holding up the host however long it is. */
export async function writeText(writer: SlotWriter, text: string): Promise<void> {
  for (let at = 0; at < text.length; at += BATCH_CHARS) await writer.write(text.slice(at, at + BATCH_CHARS));
}

/** Takes a file's bytes, in the encoding that its byte order mark names. */
export function decodingInto(writer: SlotWriter) {
  let decoder: TextDecoder | undefined;
  return {
    async write(chunk: Buffer): Promise<void> {
      decoder ??= new TextDecoder(encodingOf(chunk).name);
      for (let at = 0; at < chunk.length; at += BATCH_CHARS)
        await writer.write(decoder.decode(chunk.subarray(at, at + BATCH_CHARS), { stream: true }));
    },
    end: () => writer.write(decoder?.decode() ?? ""),
  };
}

export async function writeBytes(writer: SlotWriter, chunks: AsyncIterable<Buffer>): Promise<void> {
  const decoding = decodingInto(writer);
  for await (const chunk of chunks) await decoding.write(chunk);
  await decoding.end();
}
