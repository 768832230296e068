import type { WireApi } from "../../../app/contract/choices.ts";
import type { ReplyStep } from "../types.ts";
import { anthropicStream } from "./anthropic.ts";
import { chatStream } from "./chat.ts";
import { responsesStream } from "./responses.ts";
import type { StreamContext, StreamWriter } from "./stream.ts";

export const STREAM_WRITERS: Record<WireApi, StreamWriter> = {
  anthropic: anthropicStream,
  "openai-responses": responsesStream,
  "openai-chat": chatStream,
};

/** A whole reply as server-sent events. */
export function streamText(api: WireApi, step: ReplyStep, context?: StreamContext): string {
  const { opening, ending } = STREAM_WRITERS[api](step, context);
  return opening.join("") + ending.join("");
}
