import { useHost } from "../host/host-store.ts";
import { useReloaded } from "../host/use-reloaded.ts";

/** Loads something about spending, and loads it again as more is spent. `load` must keep its identity. */
export function useLive<Value>(load: () => Promise<Value>) {
  const spend = useHost((host) => host.spend);
  return useReloaded(load, spend);
}
