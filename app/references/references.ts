import type { Sealed } from "../contract/enclosures.ts";
import type { Reference, ReferenceOffer } from "../contract/references.ts";
import { realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { ScoopContext } from "../scoops/context.ts";
import type { TextIndex } from "../search/text-index.ts";
import type { AgentRow } from "../store/agents.ts";
import { capture, shortened } from "./capture.ts";
import { offerFiles } from "./files.ts";
import { openListings } from "./listing.ts";
import { offerSaid } from "./said.ts";
import { offerScoops } from "./scoops.ts";
import { viewOf } from "./view.ts";

export type References = ReturnType<typeof openReferences>;

/** What `@` offers, and what a message takes along of it. It stores nothing: a snapshot is part of its message. */
export function openReferences(context: ScoopContext, policy: Policy, index: TextIndex) {
  const { core, home } = context;
  const listings = openListings(core.clock, home);
  const view = (agent: AgentRow) => viewOf(context, policy, agent);

  return {
    async named(agent: AgentRow, query: string, signal: AbortSignal): Promise<ReferenceOffer[]> {
      const listing = await listings.of(realOrSame(agent.folder), query === "");
      signal.throwIfAborted();
      const seen = view(agent);
      const ranked = [...(await offerFiles(seen, listing, query, signal)), ...offerScoops(seen, query)];
      return ranked.sort((a, b) => b.score - a.score).map(({ item }) => item);
    },
    said: (agent: AgentRow, query: string, signal: AbortSignal) => offerSaid(view(agent), index, query, signal),
    quote: (text: string) => shortened(core.secrets.mask(text)),
    seal: (agent: AgentRow, text: string, chosen: Reference[]): Promise<Sealed[]> => capture(view(agent), text, chosen),
    close: listings.close,
  };
}
