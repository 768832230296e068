import { useEffect, useState } from "react";
import { messageOf } from "../../app/contract/errors.ts";
import type { SearchResults } from "../../app/contract/search.ts";
import { call } from "../host/connection.ts";

/** Long enough to skip the keystrokes inside a word. */
const TYPING_PAUSE_MS = 90;

interface Answered extends SearchResults {
  query: string;
  problem?: string;
}

const NOTHING: Answered = { query: "", hits: [], more: false };

/** The newest answer, which stays on screen while the next is sought. */
export function useSearch(query: string, limit: number): Answered {
  const [answered, setAnswered] = useState(NOTHING);
  useEffect(() => {
    if (!query) return setAnswered(NOTHING);
    let current = true;
    const timer = setTimeout(async () => {
      const results = await call("search.find", { query, limit }).catch((error) => ({
        ...NOTHING,
        problem: messageOf(error),
      }));
      if (current) setAnswered({ ...results, query });
    }, TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [query, limit]);
  return answered;
}
