import type { DraftBlock } from "../contract/agents.ts";
import { pastJsonLimits } from "../contract/json-limits.ts";
import type { Reply, StoredBlock, Usage } from "./types.ts";

/** A block that is still arriving. A call's `text` is its arguments. */
export interface Part<Wire = unknown> {
  type: DraftBlock["type"];
  text: string;
  name: string;
  wire?: Wire;
}

/** The server reported a failure after it had begun to answer. `body` is its error, in any format's shape. */
export class StreamFailure extends Error {
  readonly body: unknown;

  constructor(body: unknown) {
    super("The stream reported an error.");
    this.body = body;
  }
}

/** One table for all formats, because gateways pass on the words of whichever service is behind them. */
const STOPS: [reason: RegExp, stop: Reply["stop"]][] = [
  [/^(end_turn|stop_sequence|stop|completed|eos|tool_use|tool_calls|function_call)$/i, "end"],
  [/^(max_tokens|max_output_tokens|length|model_length)$/i, "length"],
  [/^(refusal|sensitive|content_filter|content_filtered|guardrail_intervened|safety)$/i, "refusal"],
  [/^pause_turn$/, "paused"],
  [/^model_context_window_exceeded$/, "overflow"],
];

/** Of text, thinking and arguments together, so it bounds every tool's input. Several times any model's output limit. */
export const MAX_REPLY_CHARS = 8_000_000;
/** Calls, and passages of text or thinking. Each call costs a commit and a row on screen. */
export const MAX_REPLY_BLOCKS = 2_000;
/** Longer than the name of any tool. */
const MAX_NAME_CHARS = 256;

/** A server with no output limit of its own has met ours. */
export class ReplyTooLong extends Error {}

function parseArguments(json: string, mayBeCut: boolean): unknown {
  if (json.trim() === "") return mayBeCut ? null : {};
  try {
    return pastJsonLimits(json) ? null : JSON.parse(json);
  } catch {
    return null;
  }
}

/** Gathers what a format's reader finds in a stream. */
export class ReplyBuilder {
  readonly parts: Part[] = [];
  usage: Usage | null = null;
  /** The server's word for why it stopped. Until there is one, the reply is not whole. */
  stopReason: string | undefined;
  stopDetail: string | undefined;
  /** The stream's last event has arrived. */
  ended = false;
  #pieces: DraftBlock[] = [];
  #chars = 0;

  open<Wire>(type: Part["type"], wire?: Wire): Part<Wire> {
    if (this.parts.length >= MAX_REPLY_BLOCKS) throw new ReplyTooLong();
    const part = { type, text: "", name: "", wire };
    this.parts.push(part);
    return part;
  }

  write(part: Part, text: string | null | undefined): void {
    if (!text) return;
    this.#count(text.length);
    part.text += text;
    if (part.type === "call") return;
    const last = this.#pieces.at(-1);
    if (last?.type === part.type) last.text += text;
    else this.#pieces.push({ type: part.type, text });
  }

  /** For a format that ends a call by sending its arguments whole. */
  rewrite(call: Part, text: string): void {
    this.#count(text.length - call.text.length);
    call.text = text;
  }

  #count(chars: number): void {
    this.#chars += chars;
    if (this.#chars > MAX_REPLY_CHARS) throw new ReplyTooLong();
  }

  nameCall(call: Part, name: string | undefined): void {
    if (call.name || !name) return;
    call.name = name.slice(0, MAX_NAME_CHARS);
    this.#pieces.push({ type: "call", text: call.name });
  }

  /** What became visible since the last time, with neighbouring deltas joined. */
  takePieces(): DraftBlock[] {
    return this.#pieces.splice(0);
  }

  finish(reason: string): Reply {
    const stop = STOPS.find(([pattern]) => pattern.test(reason))?.[1] ?? "unfinished";
    const blocks = this.parts.flatMap(({ type, text, name, wire }, index): StoredBlock[] => {
      if (type !== "call") return text || (type === "thinking" && wire) ? [{ type, text, wire }] : [];
      const mayBeCut = stop !== "end" && index === this.parts.length - 1;
      return [{ type, name, input: parseArguments(text, mayBeCut), wire }];
    });
    const isCounted = Object.values(this.usage ?? {}).every((tokens) => Number.isSafeInteger(tokens) && tokens >= 0);
    const reply: Reply = { blocks, stop, usage: isCounted ? this.usage : null };
    // Servers say "stop" with calls and "tool_calls" without any, so the blocks decide.
    if (stop === "end" && blocks.some(({ type }) => type === "call")) reply.stop = "tool_calls";
    if (stop === "refusal" || stop === "unfinished") reply.stopDetail = this.stopDetail ?? reason;
    return reply;
  }
}
