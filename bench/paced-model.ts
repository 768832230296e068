import { on, once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import type { WireApi } from "../app/contract/choices.ts";
import { STREAM_WRITERS } from "../e2e/scripted-model/streams/index.ts";

export type PacedModel = Awaited<ReturnType<typeof startPacedModel>>;

/** A model whose every reply is streamed by hand, so that a stretch of it can be timed. */
export async function startPacedModel(api: WireApi) {
  const server = createServer((request, response) => {
    request.resume();
    if (request.method === "POST") server.emit("asked", response);
    else response.writeHead(404).end();
  });
  const requests = on(server, "asked");
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    api,
    baseUrl: api === "anthropic" ? url : `${url}/v1`,

    /** Takes the next request, and has sent none of its reply yet. */
    async answer(text: string, chunkChars: number) {
      const response: ServerResponse = (await requests.next()).value?.[0];
      const { opening, ending } = STREAM_WRITERS[api]({ text, chunkChars });
      response.writeHead(200, { "content-type": "text/event-stream" });
      return {
        async stream(deltas: number, pauseMs: number): Promise<void> {
          for (const event of opening.splice(0, deltas)) {
            if (response.destroyed) return;
            response.write(event);
            await pause(pauseMs);
          }
        },
        /** Sends all but the last deltas at once. */
        skipToLast: (deltas: number) => void response.write(opening.splice(0, opening.length - deltas).join("")),
        end: () => void response.end(opening.splice(0).join("") + ending.join("")),
      };
    },

    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}
