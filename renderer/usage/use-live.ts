import { useEffect, useMemo, useState } from "react";
import { useHost } from "../host/host-store.ts";
import { useLoaded } from "../ui/use-loaded.ts";

/** Figures follow a busy fan-out this closely, without a query for each of its requests. */
const REFRESH_MS = 500;

/** Loads something about spending, and loads it again as more is spent. `load` must keep its identity. */
export function useLive<Value>(load: () => Promise<Value>): { value?: Value; error?: string } {
  const spend = useHost((host) => host.spend);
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

  return useLoaded(
    load,
    useMemo(() => [load, seen], [load, seen]),
  );
}
