import { useEffect } from "react";
import { create } from "zustand";
import { MAX_PATHS_ASKED } from "../../app/contract/previews.ts";
import { useChat } from "../chat/chat-store.ts";
import { call, useConnection } from "../host/connection.ts";
import { agentOnScreen, useHostStore } from "../host/host-store.ts";

/** Past this the answers are forgotten at the next change, and what is on screen is asked again. */
const MAX_KNOWN = 5000;

/** Rises when the agent on screen may have changed files, or another one is on screen. */
export const useFileChanges = create(() => 0);

const useKnown = create(() => new Map<string, boolean>());
const asked = new Set<string>();
const waiting = new Set<string>();

function askAgain(forget: boolean): void {
  asked.clear();
  if (forget || useKnown.getState().size > MAX_KNOWN) useKnown.setState(new Map(), true);
  useFileChanges.setState((count) => count + 1);
}

useChat.subscribe(({ chat }, { chat: before }) => {
  const newest = chat?.entries.at(-1);
  if (!newest || newest === before?.entries.at(-1)) return;
  if (
    newest.kind === "end" ||
    newest.kind === "notice" ||
    (newest.kind === "result" && newest.detail?.type === "change")
  )
    askAgain(false);
});
useHostStore.subscribe((host, before) => {
  if ((host && agentOnScreen(host)?.folder) !== (before && agentOnScreen(before)?.folder)) askAgain(true);
});
useConnection.subscribe((state) => state === "online" && askAgain(false));

async function askWaiting(): Promise<void> {
  const to = useChat.getState().agent ?? undefined;
  const all = [...waiting];
  waiting.clear();
  for (let at = 0; at < all.length; at += MAX_PATHS_ASKED) {
    const paths = all.slice(at, at + MAX_PATHS_ASKED);
    // Without an answer, they stay plain text.
    const found = new Set(await call("previews.existing", { to, paths }).catch(() => []));
    if (to !== useChat.getState().agent) return;
    useKnown.setState((known) => new Map([...known, ...paths.map((path) => [path, found.has(path)] as const)]), true);
  }
}

/** Whether a path has a preview. All that are drawn together share one call, and none is asked twice between changes. */
export function useExists(path: string | undefined): boolean {
  const changes = useFileChanges();
  useEffect(() => {
    if (!path || asked.has(path)) return;
    asked.add(path);
    if (waiting.size === 0) queueMicrotask(askWaiting);
    waiting.add(path);
  }, [path, changes]);
  return useKnown((known) => path !== undefined && known.get(path) === true);
}
