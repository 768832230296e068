import { setMaxListeners } from "node:events";
import * as z from "zod";
import { AGENT_CALLS, type CallName, calls } from "../contract/calls.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { ParlorEvent } from "../contract/events.ts";
import { pastJsonLimits } from "../contract/json-limits.ts";
import { type Connection, checkCallSize, type HostMessage } from "../contract/protocol.ts";
import { abridged, counted } from "../contract/wording.ts";
import type { Log } from "../log.ts";
import { asStorageError } from "../store/storage-error.ts";
import type { Caller, Handlers } from "./handlers.ts";

/** More than any window has in flight, so that only a runaway client meets it. */
const MAX_OPEN_CALLS = 1_000;
/** A refusal quotes names from the call, which can be of any length. */
const MAX_QUOTED_CHARS = 300;

const envelope = z.object({ id: z.number(), call: z.string(), input: z.unknown().optional() });

/** The host's end of one connection, over any transport. The transport has made sure who is calling. */
export function openConnection(
  handlers: Handlers,
  log: Log,
  who: Caller["who"],
  send: (message: string) => void,
): Connection {
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const subscriptions = new Map<string, () => void>();
  let seq = 0;
  let openCalls = 0;

  function post(message: HostMessage) {
    if (!closed.signal.aborted) send(JSON.stringify(message));
  }

  const postEvent = (event: ParlorEvent) => post({ seq: ++seq, event });

  const caller: Caller = {
    who,
    signal: closed.signal,
    subscribe(topic, listen) {
      caller.unsubscribe(topic);
      subscriptions.set(topic, listen(postEvent));
    },
    unsubscribe(topic) {
      subscriptions.get(topic)?.();
      subscriptions.delete(topic);
    },
  };

  function dispatch(name: string, input: unknown): unknown {
    if (!Object.hasOwn(calls, name))
      throw new ParlorError(
        "invalid",
        `This version of Parlor has no call named "${abridged(name, MAX_QUOTED_CHARS)}".`,
      );
    if (who !== "user" && !AGENT_CALLS.has(name as CallName))
      throw new ParlorError(
        "unauthorized",
        `Only the user can do this (${name}), not an agent's command. Ask them to.`,
      );
    if (openCalls > MAX_OPEN_CALLS) throw new ParlorError("refused", `${MAX_OPEN_CALLS} calls are already open.`);
    const checked = calls[name as CallName].input.safeParse(input, { error: wordLimit });
    if (!checked.success) throw new ParlorError("invalid", describeIssues(checked.error));
    return handlers[name as CallName](checked.data as never, caller);
  }

  async function answer(text: string) {
    // So that a call which is refused unread still gets its answer.
    let id = Number(/^\{"id":(\d+)/.exec(text)?.[1] ?? 0);
    openCalls++;
    try {
      const message = readEnvelope(text);
      id = message.id;
      const output = dispatch(message.call, message.input ?? {});
      // A handler that returns at once is answered at once, so no event can overtake the state it returns.
      post({ id, output: output instanceof Promise ? await output : output });
    } catch (thrown) {
      const error = asStorageError(thrown);
      if (error instanceof ParlorError) return post({ id, error: { code: error.code, message: error.message } });
      log("A call failed.", error);
      post({ id, error: { code: "internal", message: `Parlor ran into an unexpected error: ${messageOf(error)}` } });
    } finally {
      openCalls--;
    }
  }

  return {
    receive: (message) => void (closed.signal.aborted || answer(message)),
    close() {
      closed.abort(new ParlorError("disconnected", "The caller went away."));
      for (const topic of subscriptions.keys()) caller.unsubscribe(topic);
    },
  };
}

function readEnvelope(text: string) {
  checkCallSize(text);
  const excess = pastJsonLimits(text);
  if (excess) throw new ParlorError("refused", `The call ${excess}, which is more than Parlor reads.`);
  try {
    return envelope.parse(JSON.parse(text));
  } catch {
    throw new ParlorError("invalid", "A call is a JSON object with id, call and input.");
  }
}

/** For each limit that has no sentence of its own. */
function wordLimit(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "too_big" || (issue.origin !== "string" && issue.origin !== "array")) return undefined;
  const most = counted(Number(issue.maximum), issue.origin === "string" ? "character" : "item");
  return `it holds at most ${most}, and this has ${(issue.input as string | unknown[]).length.toLocaleString("en")}`;
}

function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => (message.endsWith(".") ? message : `${path.join(".") || "input"}: ${message}.`))
    .map((sentence) => abridged(sentence, MAX_QUOTED_CHARS))
    .join(" ");
}
