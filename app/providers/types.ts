import type { DraftBlock } from "../contract/agents.ts";
import type { ThinkingLevel } from "../contract/choices.ts";
import type { ImageRef, ReplyBlock } from "../contract/entries.ts";

/** One model at one address. The same object is returned until its settings or key change. */
export interface Target {
  /** `provider/model`. */
  model: string;
  /** Whether it may be given `pdfs`. */
  readsPdf: boolean;
  openPrompt(setup: PromptSetup): Promise<Prompt>;
}

export interface PromptSetup {
  system: string;
  tools: ToolSpec[];
  /** The same for every request of one conversation. */
  cacheKey: string;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

/** A request that only grows. Each message is serialised once, when appended, and only its bytes are kept. */
export interface Prompt {
  append(message: Message): void;
  /** One attempt. Rejects with a `ProviderError`, or with the signal's reason. */
  send(options: SendOptions): Promise<Reply>;
}

export interface SendOptions {
  thinking: ThinkingLevel;
  /** Lowers the ceiling on this reply, in tokens. */
  maxOutput?: number;
  signal: AbortSignal;
  /** Visible text and thinking as they arrive, and each call's tool name once. */
  onPiece(piece: DraftBlock): void;
  /** Any sign of life from the server, pings and half-written arguments included. */
  onBytes(): void;
}

/**
 * The engine guarantees the order: the first and last are not `assistant`, an assistant message has
 * text or a call, and one with calls is followed at once by `results`, one for each call in order.
 */
export type Message =
  | { role: "user"; text: string; images?: Image[]; pdfs?: Pdf[] }
  | {
      role: "assistant";
      /** Unique in the conversation; wire ids for foreign or faulty calls are made from it. */
      entry: number;
      /** The `provider/model` that wrote it. */
      model: string;
      blocks: StoredBlock[];
      /** False once the bytes before it have changed, which voids signatures and encrypted reasoning. */
      replayReasoning: boolean;
    }
  | { role: "results"; results: { text: string; images?: Image[]; isError: boolean }[] };

export interface Pdf {
  name: string;
  base64: string;
}

export interface Image {
  mediaType: ImageRef["mediaType"];
  base64: string;
}

/** `wire` is the adapter's own JSON, such as ids and signatures. It is stored, and never shown. */
export type StoredBlock = ReplyBlock & { wire?: unknown };

export interface Reply {
  /** With `length`, a call that was cut has a null `input`. */
  blocks: StoredBlock[];
  /**
   * `paused`: ask again to continue. `overflow`: the window filled mid-reply.
   * `unfinished`: any other early end, of which nothing may run.
   */
  stop: "end" | "tool_calls" | "length" | "refusal" | "paused" | "overflow" | "unfinished";
  /** The provider's own reason, for `refusal` and `unfinished`. */
  stopDetail?: string;
  usage: Usage | null;
}

export interface Usage {
  /** The whole prompt, cache reads and writes included. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** Includes reasoning. */
  output: number;
}
