import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { WireApi } from "../app/contract/choices.ts";
import type { ReplyStep } from "../e2e/scripted-model/index.ts";
import { streamText } from "../e2e/scripted-model/streams/index.ts";

export interface Arrival {
  /** When the request's last byte arrived. */
  at: number;
  /** Since the end of the reply before it: the host's whole share of a round. */
  gapMs: number;
  bytes: number;
}

export type TimedModel = Awaited<ReturnType<typeof startTimedModel>>;

/** `body` is only worked out when it is asked for. Without a reply, the request is left hanging. */
export type Script = (index: number, body: () => string) => ReplyStep | undefined | Promise<ReplyStep | undefined>;

/** A model that answers at once and does not parse requests, so that what is timed is the host. */
export async function startTimedModel(api: WireApi, script: Script) {
  const arrivals: Arrival[] = [];
  let nextArrival = Promise.withResolvers<void>();
  let lastBody = () => "";
  let repliedAt = Number.NaN;

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", async () => {
      const at = performance.now();
      if (request.method !== "POST") return response.writeHead(404).end();
      const bytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
      lastBody = () => Buffer.concat(chunks).toString();
      const step = script(arrivals.push({ at, gapMs: at - repliedAt, bytes }) - 1, lastBody);
      nextArrival.resolve();
      nextArrival = Promise.withResolvers();
      const reply = await step;
      if (!reply) return;
      const text = streamText(api, reply);
      repliedAt = performance.now();
      response.writeHead(200, { "content-type": "text/event-stream" }).end(text);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    api,
    baseUrl: api === "anthropic" ? url : `${url}/v1`,
    arrivals,

    async arrival(index: number): Promise<Arrival> {
      while (!arrivals[index]) await nextArrival.promise;
      return arrivals[index];
    },

    /** A host that skipped the work would be fast for nothing. */
    demandInLastRequest(text: string, times: number) {
      const found = lastBody().split(text).length - 1;
      if (found < times) throw new Error(`The last request held "${text}" ${found} times instead of ${times}.`);
    },

    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}
