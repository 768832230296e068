import { roomForAttachments, tagged } from "../attachments/seal.ts";
import type { Sealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { NewSlot } from "../contract/slots.ts";
import { type Core, isWithheld } from "../engine/core.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import type { AgentRow } from "../store/agents.ts";
import { headOf, tailOf } from "../tools/text-size.ts";
import { enclosedSlot, PREVIEW_BYTES } from "./enclosed.ts";
import type { Slots } from "./slots.ts";
import { describeSlot } from "./wording.ts";
import { decodingInto, type SlotWriter } from "./writer.ts";

/** More than any message has room for. */
const MAX_INLINE_BYTES = 512 * 1024;

/** Makes the message that a command's words and its stdin come to: text if it fits the agent's window, or else a slot. */
export type Piped = (agent: AgentRow, words: string) => { text: string; enclosed: Sealed[] };

export type Pipes = ReturnType<typeof openPipes>;

interface Pipe {
  writer: SlotWriter;
  decoding: ReturnType<typeof decodingInto>;
  piped?: Promise<Piped>;
}

/**
 * A command's stdin, streamed to disk ahead of the call that uses it. A connection, known by the signal of its end,
 * has one and can name no other's. What is unfinished goes with the connection.
 */
export function openPipes(core: Core, slots: Slots) {
  const pipes = new WeakMap<AbortSignal, Pipe>();

  function begin(closed: AbortSignal): Pipe {
    closed.throwIfAborted();
    const writer = slots.writer();
    const pipe = { writer, decoding: decodingInto(writer) };
    pipes.set(closed, pipe);
    // What cannot be removed now is collected at the next start.
    closed.addEventListener("abort", () => void writer[Symbol.asyncDispose]().catch(() => {}));
    return pipe;
  }

  async function finish({ writer, decoding }: Pipe): Promise<Piped> {
    await decoding.end();
    const content = await writer.finish();
    const head = await slots.read(content, { start: 0, end: MAX_INLINE_BYTES });
    const tail = await slots.read(content, { start: Math.max(0, content.bytes - PREVIEW_BYTES), end: content.bytes });
    const slot = enclosedSlot("stdin", "stdin", content);
    const excerpt = await excerptOf(core, slot, head, tail);
    return (agent, words) => {
      if (content.bytes <= Math.min(MAX_INLINE_BYTES, roomForAttachments(core, agent) * BYTES_PER_TOKEN))
        return { text: [words, head.replace(/\n$/, "")].filter(Boolean).join("\n\n"), enclosed: [] };
      if (isWithheld(core, agent, "env_read")) {
        const problem = `The input (${formatBytes(content.bytes)}) does not fit the model's window`;
        throw new ParlorError("refused", `${problem}, and without tools it cannot be searched. Try --tools env_read.`);
      }
      core.store.transaction(() => slots.keep(agent.id, slot));
      return { text: words, enclosed: [excerpt] };
    };
  }

  return {
    async write(closed: AbortSignal, piece: Buffer): Promise<void> {
      const pipe = pipes.get(closed) ?? begin(closed);
      if (pipe.piped) throw new ParlorError("refused", "This connection's stdin has already been used.");
      await pipe.decoding.write(piece).catch((error) => {
        // The rest must not pass for the whole.
        pipe.piped = Promise.reject(error);
        return pipe.piped;
      });
    },

    /** Nothing, if this connection has sent none. */
    take(closed: AbortSignal): Promise<Piped> | undefined {
      const pipe = pipes.get(closed);
      if (pipe) pipe.piped ??= finish(pipe);
      return pipe?.piped;
    },
  };
}

/**
 * Both ends, because a question may stand before the material or after it. The message names no more than this,
 * so what a script pipes in every night stays under the cap on slots.
 */
async function excerptOf({ blobs }: Core, slot: NewSlot, head: string, tail: string): Promise<Sealed> {
  const half = { bytes: PREVIEW_BYTES / 2, lines: Infinity };
  const gap = `[Cut here. ${describeSlot({ ...slot.content, ...slot })} Use env_grep or env_read.]`;
  const shown = [headOf(head, half).trimEnd(), gap, tailOf(tail, half)].join("\n");
  const name = `Excerpt of ${formatBytes(slot.content.bytes)} of stdin`;
  const bytes = Buffer.from(shown);
  return { kind: "text", name, blob: await blobs.put(bytes), bytes: bytes.length, reading: tagged({ name }, shown) };
}
