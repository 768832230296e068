import { create } from "zustand";
import type { ZonePage } from "../../app/contract/zones.ts";
import { openOverlay } from "../shell/view-store.ts";
import { recall, remember } from "../ui/remembered.ts";

/** The pages whose side conversation is open. `wantsFocus` is for one that the user has just asked for. */
export const useZonesShown = create(() => ({ pages: recall<ZonePage[]>("zones", []), wantsFocus: false }));

export function setZoneShown(page: ZonePage, shown: boolean): void {
  const pages = useZonesShown.getState().pages.filter((other) => other !== page);
  if (shown) pages.push(page);
  useZonesShown.setState({ pages, wantsFocus: shown });
  remember("zones", pages);
}

export function showZone(page: ZonePage): void {
  openOverlay({ type: page });
  setZoneShown(page, true);
}
