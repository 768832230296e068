import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { pastJsonLimits } from "../../contract/json-limits.ts";
import { counted } from "../../contract/wording.ts";
import { type ReplyBuilder, StreamFailure } from "../reply-builder.ts";
import type { SendOptions } from "../types.ts";

/** Twice the longest stream that a real model writes. Past it, the server is in a loop. */
const MAX_STREAM_CHARS = 256 * 1024 * 1024;
/** An event is held until it is whole. This leaves room for the longest reply in one, escaped. */
const MAX_EVENT_CHARS = 32_000_000;
/** After the last event, how long to wait for the response to end, which lets its connection be used again. */
const LINGER_MS = 250;

/**
 * Feeds each event to `read` in the turn that its bytes arrive, with no promise for each. Resolves
 * when the stream is over, whole or not, with the failure that ended it, if any.
 */
export function readEvents(
  stream: IncomingMessage,
  reply: ReplyBuilder,
  read: (event: never) => void,
  { signal, onPiece, onBytes }: SendOptions,
): Promise<unknown> {
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onError({ type }) {
      if (type === "max-buffer-size-exceeded")
        throw new Error(`An event holds more than ${counted(MAX_EVENT_CHARS, "character")}.`);
    },
    onEvent({ data, event: name }) {
      if (data === "[DONE]") reply.ended = true;
      if (reply.ended || !data) return;
      const excess = pastJsonLimits(data);
      if (excess) throw new Error(`An event ${excess}.`);
      const event = JSON.parse(data);
      if (event.error || event.type === "error" || name === "error") throw new StreamFailure(event);
      read(event as never);
    },
  });

  return new Promise((resolve, reject) => {
    let failure: unknown;
    let chars = 0;
    let linger: NodeJS.Timeout | undefined;

    function feed(text: string): void {
      if (failure || signal.aborted) return;
      try {
        chars += text.length;
        if (chars > MAX_STREAM_CHARS) throw new Error("The reply never ends.");
        parser.feed(text);
      } catch (error) {
        failure = error;
        stream.destroy();
      }
      try {
        onBytes();
        for (const piece of reply.takePieces()) if (!signal.aborted) onPiece(piece);
      } catch (error) {
        failure = error;
        reject(error);
        stream.destroy();
      }
    }

    stream.setEncoding("utf8");
    stream.on("data", (text: string) => {
      feed(text);
      if (reply.ended && !stream.complete) linger ??= setTimeout(() => stream.destroy(), LINGER_MS);
    });
    // Some servers leave out the blank line after their last event.
    stream.on("end", () => reply.ended || feed("\n\n"));
    stream.on("error", (error) => {
      if (!reply.stopReason) failure ??= error;
    });
    const finish = () => {
      clearTimeout(linger);
      resolve(failure);
    };
    if (stream.closed) finish();
    else stream.on("close", finish);
  });
}
