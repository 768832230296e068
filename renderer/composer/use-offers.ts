import { useRef, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Completion, CompletionGroup, CompletionSource } from "./completion.ts";

export interface Offer extends Completion {
  id: string;
  group: string;
  source: CompletionSource;
}

type Answers = Map<CompletionSource, CompletionGroup[]>;

const listed = (answers: Answers): Offer[] =>
  [...answers].flatMap(([source, groups]) =>
    groups.flatMap(({ title, items }) =>
      items.map((item) => ({ ...item, id: `${title}/${item.key}`, group: title, source })),
    ),
  );

/** What the sources offer. A source's last answer stays until its next, so that the menu does not flicker. */
export function useOffers(agent: Agent) {
  const [offers, setOffers] = useState<Offer[]>([]);
  const latest = useRef({ answers: new Map() as Answers, awaited: new Map<CompletionSource, Promise<void>>() });

  function ask(queries: { source: CompletionSource; query: string }[]): void {
    const before = latest.current.answers;
    if (before.size === 0 && queries.length === 0) return;
    const asked: typeof latest.current = { answers: new Map(), awaited: new Map() };
    latest.current = asked;
    for (const { source, query } of queries) {
      const answer = source.offer(query, agent);
      asked.answers.set(source, Array.isArray(answer) ? answer : (before.get(source) ?? []));
      if (Array.isArray(answer)) continue;
      // A source that fails offers nothing: the draft can still be typed and sent.
      const arrival = answer
        .catch(() => [])
        .then((groups) => {
          asked.answers.set(source, groups);
          asked.awaited.delete(source);
          if (latest.current === asked) setOffers(listed(asked.answers));
        });
      asked.awaited.set(source, arrival);
    }
    setOffers(listed(asked.answers));
  }

  /** Keys can outrun a source. Then its answer to what is typed now is used, unless the user has typed on. */
  function whenFresh(offer: Offer, wasPicked: boolean, use: (offer: Offer | undefined) => void): void {
    const asked = latest.current;
    const arrival = asked.awaited.get(offer.source);
    if (wasPicked || !arrival) use(offer);
    else void arrival.then(() => latest.current === asked && use(listed(asked.answers)[0]));
  }

  return { offers, ask, whenFresh };
}
