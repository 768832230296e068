import { replyOf } from "../contract/entries.ts";
import type { Core } from "../engine/core.ts";
import type { Invocation } from "../engine/handles.ts";
import type { Caller } from "./handlers.ts";

/** A connection as something that handles are bound to. An agent's command continues the chain of its call. */
export function invocationOf(core: Core, { who, signal }: Caller): Invocation {
  if (who === "user") return { agent: null, sender: "terminal", ended: signal };
  const run = core.runs.get(core.entries.runOf(replyOf(who.call)));
  const chain = run && { root: run.root, origin: run.origin };
  return { agent: who.agent, sender: who.agent, cause: who.call, chain, ended: signal };
}
