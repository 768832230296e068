import { createContext, use } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { CodeBlock } from "../code/code-block.tsx";
import { deferred } from "../ui/deferred.tsx";

const RunningDip = deferred(async () => (await import("./running-dip.tsx")).RunningDip);

/** Given only around an agent's own reply. `entry` is absent until the reply is complete. */
export const Reply = createContext<{ author: Agent; entry?: number } | undefined>(undefined);

/** Anywhere else, a dip is shown as the code that it is. */
export function Dip({ html }: { html: string }) {
  const reply = use(Reply);
  if (reply?.entry === undefined) return <CodeBlock text={html} language="html" />;
  return <RunningDip html={html} entry={reply.entry} author={reply.author} />;
}
