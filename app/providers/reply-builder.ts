import type { DraftBlock } from "../contract/agents.ts";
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

/** Deeper than any tool's input, and far from what would overflow the stack when the reply is stored. */
const MAX_ARGUMENT_DEPTH = 200;

function nestsWithin(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => nestsWithin(depth - 1, inner));
}

function parseArguments(json: string, mayBeCut: boolean): unknown {
  if (json.trim() === "") return mayBeCut ? null : {};
  try {
    const input: unknown = JSON.parse(json);
    return nestsWithin(MAX_ARGUMENT_DEPTH, input) ? input : null;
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

  open<Wire>(type: Part["type"], wire?: Wire): Part<Wire> {
    const part = { type, text: "", name: "", wire };
    this.parts.push(part);
    return part;
  }

  write(part: Part, text: string | null | undefined): void {
    if (!text) return;
    part.text += text;
    if (part.type === "call") return;
    const last = this.#pieces.at(-1);
    if (last?.type === part.type) last.text += text;
    else this.#pieces.push({ type: part.type, text });
  }

  nameCall(call: Part, name: string | undefined): void {
    if (call.name || !name) return;
    call.name = name;
    this.#pieces.push({ type: "call", text: name });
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
    const reply: Reply = { blocks, stop, usage: this.usage };
    // Servers say "stop" with calls and "tool_calls" without any, so the blocks decide.
    if (stop === "end" && blocks.some(({ type }) => type === "call")) reply.stop = "tool_calls";
    if (stop === "refusal" || stop === "unfinished") reply.stopDetail = this.stopDetail ?? reason;
    return reply;
  }
}
