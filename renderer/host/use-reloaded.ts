import { useEffect, useMemo, useState } from "react";
import { useBusyWhile } from "../actions/busy.ts";
import { useLoaded } from "../ui/use-loaded.ts";

/** A page follows a busy host this closely, without a query for each change. */
const REFRESH_MS = 500;

/** Loads something, and loads it again whenever `version` changes. `load` must keep its identity. */
export function useReloaded<Value>(load: () => Promise<Value>, version: unknown): { value?: Value; error?: string } {
  const [seen, setSeen] = useState(version);
  const [cooling, setCooling] = useState(false);
  if (version !== seen && !cooling) {
    setSeen(version);
    setCooling(true);
  }

  // One pause can run straight into the next, so `cooling` alone would not start its timer.
  useEffect(() => {
    const timer = cooling ? setTimeout(() => setCooling(false), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [cooling, seen]);

  useBusyWhile(version !== seen);

  return useLoaded(
    load,
    useMemo(() => [load, seen], [load, seen]),
  );
}
