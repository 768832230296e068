import { ParlorError } from "../contract/errors.ts";
import type { Caller } from "./handlers.ts";

/** For a search that follows the keys: aborted by the caller's next on the same topic, or when it hangs up. */
export function untilReplaced(caller: Caller, topic: string): AbortSignal {
  const replaced = new AbortController();
  caller.subscribe(topic, () => () => replaced.abort(new ParlorError("refused", "A newer search took its place.")));
  return replaced.signal;
}
