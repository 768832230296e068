import type { ThinkingLevel } from "../contract/choices.ts";
import type { ModelFacts } from "./catalog.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Turn } from "./legal-turns.ts";
import type { ReplyBuilder } from "./reply-builder.ts";
import type { PromptSetup } from "./types.ts";

/** One model, as a wire format needs to know it. */
export interface WireModel {
  endpoint: Endpoint;
  /** The provider's own id. */
  id: string;
  facts: ModelFacts;
  /** The user's own ceiling on a reply, in tokens. */
  outputLimit: number | undefined;
}

/** Writes one conversation in one wire format. The same turns always give the same bytes. */
export interface RequestWriter {
  path: string;
  /** Whether what this `provider/model` wrote can go back with its ids and reasoning. */
  isOwn(model: string): boolean;
  /** The call ids that the server accepts. */
  callIds: RegExp;
  append(turn: Turn): void;
  /** `cap` is a ceiling for this reply that is lower than the usual one. */
  body(thinking: ThinkingLevel, cap: number | undefined): Buffer;
}

export interface WireFormat {
  writeRequest(model: WireModel, setup: PromptSetup): RequestWriter;
  /** Returns the function that takes each event. Events are the server's JSON, unchecked. */
  readReply(reply: ReplyBuilder): (event: never) => void;
}
