import type { WireApi } from "../../app/contract/choices.ts";
import type { Usage } from "../../app/providers/types.ts";

export type Step = ReplyStep | { error: ErrorStep };
export type Responder = (request: SeenRequest) => Step | Promise<Step>;

export interface ReplyStep {
  thinking?: string;
  text?: string;
  /** A string `input` is sent as raw argument text. `id` overrides the fresh one, to play a faulty server. */
  calls?: { name: string; input: unknown; id?: string }[];
  /** `length` and `refusal` become each format's own; any other word is sent as it is. */
  stop?: "length" | "refusal" | (string & {});
  usage?: Partial<Usage>;
  /** Characters in each delta; by default, all of a block. */
  chunkChars?: number;
  /** The pause after each event. */
  chunkMs?: number;
  /** Thinking and text are streamed; calls and the ending wait for this. */
  hold?: Promise<unknown>;
  /** Ends that way after the text. */
  cut?: "close" | "reset" | "error-event";
}

export interface ErrorStep {
  status: number;
  type?: string;
  code?: string;
  message?: string;
  headers?: Record<string, string>;
}

/** The same shape for every wire format. */
export type SeenMessage =
  | { role: "user"; text: string; images: number; pdfs?: string[] }
  | { role: "assistant"; text: string; thinking: boolean; calls: { name: string; input: unknown }[] }
  | { role: "result"; text: string; isError: boolean; images: number };

export interface SeenRequest {
  api: WireApi;
  model: string;
  system: string;
  tools: string[];
  messages: SeenMessage[];
  body: Record<string, unknown>;
  raw: Buffer;
  headers: Record<string, string | string[] | undefined>;
  /** The client hung up, or the reply ended. */
  closed: Promise<void>;
}
