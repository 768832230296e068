import type { WireApi } from "../contract/choices.ts";
import { messageOf } from "../contract/errors.ts";
import { readReply as readAnthropic } from "./anthropic/reply.ts";
import { writeRequest as writeAnthropic } from "./anthropic/request.ts";
import { readReply as readChat } from "./chat/reply.ts";
import { writeRequest as writeChat } from "./chat/request.ts";
import { classify, safeDetail } from "./classify.ts";
import type { WireFormat, WireModel } from "./format.ts";
import { type Client, openClient } from "./http/client.ts";
import type { Network } from "./http/network.ts";
import { readEvents } from "./http/read-events.ts";
import { legalTurns } from "./legal-turns.ts";
import { ProviderError } from "./provider-error.ts";
import { ReplyBuilder, ReplyTooLong, StreamFailure } from "./reply-builder.ts";
import { readReply as readResponses } from "./responses/reply.ts";
import { writeRequest as writeResponses } from "./responses/request.ts";
import type { Prompt, PromptSetup, Target } from "./types.ts";

const FORMATS: Record<WireApi, WireFormat> = {
  anthropic: { writeRequest: writeAnthropic, readReply: readAnthropic },
  "openai-responses": { writeRequest: writeResponses, readReply: readResponses },
  "openai-chat": { writeRequest: writeChat, readReply: readChat },
};

async function openPrompt(model: WireModel, setup: PromptSetup, client: Client): Promise<Prompt> {
  const { endpoint } = model;
  const format = FORMATS[endpoint.api];
  const writer = format.writeRequest(model, setup);
  const toTurn = legalTurns(model, writer);
  const post = await client.posterTo(writer.path);
  let hasImages = false;

  return {
    append(message) {
      const turn = toTurn(message);
      if (turn.role === "user") hasImages ||= turn.images.length > 0 || Boolean(turn.pdfs?.length);
      if (turn.role === "results") hasImages ||= turn.results.some(({ images }) => images.length > 0);
      writer.append(turn);
    },

    async send(options) {
      const { thinking, maxOutput = Infinity, signal } = options;
      const cap = maxOutput < (model.facts.maxOutput ?? Infinity) ? maxOutput : undefined;
      const stream = await post(writer.body(thinking, cap), signal, hasImages);
      const reply = new ReplyBuilder();
      const failure = await readEvents(stream, reply, format.readReply(reply), options);
      options.signal.throwIfAborted();
      if (failure instanceof StreamFailure) throw classify(endpoint, failure, hasImages);
      // The counts so far leave out the output, so they are dropped in favour of an estimate.
      if (failure instanceof ReplyTooLong) return { ...reply.finish("length"), usage: null };
      if (reply.stopReason && !failure) return reply.finish(reply.stopReason);
      // A syntax error quotes a slice of the event, in which half a key could not be recognised and masked.
      const cause = failure instanceof SyntaxError ? "An event was not valid JSON." : messageOf(failure ?? "");
      const detail = safeDetail(endpoint, cause);
      throw new ProviderError("transient", `The reply from ${endpoint.name} broke off before it was finished.`, {
        detail,
      });
    },
  };
}

/** The SDK is loaded by the first prompt. */
export function createTarget(model: WireModel, network: Network): Target {
  let client: Promise<Client> | undefined;
  return {
    model: `${model.endpoint.id}/${model.id}`,
    readsPdf: model.facts.pdf === true,
    async openPrompt(setup) {
      client ??= openClient(model.endpoint, network);
      return openPrompt(model, setup, await client);
    },
  };
}
