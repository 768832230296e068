import { useState } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { useHostStore } from "../host/host-store.ts";
import { recall, remember } from "../ui/remembered.ts";

const KEY = "answers";

/** Another home at the same address gives out the same ids. */
const keyOf = ({ id, askedAt }: Pending) => `${id} ${askedAt}`;

/** Half an answer outlasts scrolling away, another agent and a reload. */
export function useAnswerDraft<Draft>(pending: Pending, part: string, empty: Draft): [Draft, (draft: Draft) => void] {
  const key = keyOf(pending);
  const stored = () => recall<Record<string, Record<string, Draft>>>(KEY, {});
  const [draft, setDraft] = useState(() => stored()[key]?.[part] ?? empty);

  function change(changed: Draft) {
    setDraft(changed);
    const all = stored();
    const open = useHostStore.getState()?.pending.map(keyOf);
    const kept = Object.entries(all).filter(([other]) => open?.includes(other));
    remember(KEY, { ...Object.fromEntries(kept), [key]: { ...all[key], [part]: changed } });
  }

  return [draft, change];
}
