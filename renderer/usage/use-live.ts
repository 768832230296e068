import { useEffect, useState } from "react";
import { messageOf } from "../../app/contract/errors.ts";
import { useHost } from "../host/host-store.ts";

/** Figures follow a busy fan-out this closely, without a query for each of its requests. */
const REFRESH_MS = 500;

/** Loads something about spending, and loads it again as more is spent. `load` must keep its identity. */
export function useLive<Value>(load: () => Promise<Value>): { value?: Value; error?: string } {
  const spend = useHost((host) => host.spend);
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  const [seen, setSeen] = useState(spend);
  const [cooling, setCooling] = useState(false);
  if (spend !== seen && !cooling) {
    setSeen(spend);
    setCooling(true);
  }

  useEffect(() => {
    const timer = cooling ? setTimeout(() => setCooling(false), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [cooling]);

  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState((before) => ({ ...before, error: messageOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [load, seen]);
  return state;
}
