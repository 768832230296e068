import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "../../app/contract/errors.ts";
import { whileBusy } from "../actions/busy.ts";

/** Loads now, and again whenever `key` changes. What was loaded stays until the next answer. */
export function useLoaded<Value>(load: () => Promise<Value>, key: unknown = null): { value?: Value; error?: string } {
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  const start = useEffectEvent((_key: unknown) => load());
  useEffect(() => {
    let wanted = true;
    whileBusy(start(key)).then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState((before) => ({ ...before, error: messageOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return state;
}
