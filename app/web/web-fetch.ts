import * as z from "zod";
import type { Feature } from "../engine/core.ts";
import { INTERRUPTED, NOT_RUN } from "../engine/results.ts";
import { type Call, defineTool } from "../engine/tool.ts";
import type { Hop, Web } from "./visit.ts";

/** Loaded on first use: TLS and the rest cost start-up time. */
const visit = async (web: Web, hop: Hop, call: Call<Hop>) => (await import("./visit.ts")).visit(web, hop, call);

export function webFetch(web: Web): Feature {
  const tool = defineTool({
    name: "web_fetch",
    description:
      "Get a web page as Markdown, or a text or JSON file as it is. " +
      "The user is asked first about a new site, and each time about a local or private address.",
    input: z.object({ url: z.string().min(1) }),
    effect: "read",
    run: ({ url }, call: Call<Hop>) => visit(web, { url, via: [], sent: false }, call),
    // A request that may have gone out is never repeated. Between two of them, the call goes on where it was.
    recover: async (_input, hop, call) =>
      hop.sent ? INTERRUPTED : call.run.state === "stopping" ? NOT_RUN : visit(web, hop, call),
  });
  return { tools: () => [tool] };
}
