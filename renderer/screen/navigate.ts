import type { Page } from "../../app/contract/screen.ts";
import { declaredOnScreen, openDialogs } from "../actions/declarations.ts";
import { currentPage } from "../actions/open-page.ts";
import { closeOverlay, openOverlay, useView } from "../shell/view-store.ts";
import { giveWayToTyping, refuseToDiscard } from "./courtesy.ts";
import { settled } from "./settle.ts";

/** Further back than anyone remembers. */
const MAX_PLACES = 20;

export interface Place {
  page: Page;
  tab?: string;
}

let earlier: Place[] = [];

function here(): Place {
  const tab = declaredOnScreen().find(({ name }) => name === "tab")?.value;
  return { page: currentPage(), tab: typeof tab === "string" ? tab : undefined };
}

async function open(page: Page, turn: AbortSignal): Promise<void> {
  await giveWayToTyping(turn);
  const dialogs = openDialogs();
  // Search and the drawer cover the chat too, and are no dialogs of a page.
  const inFront = useView.getState().overlay?.type ?? "chat";
  if (inFront === page && dialogs.length <= 1) return;
  refuseToDiscard(dialogs);
  // Also for the page that is open, whose own dialogs go with it.
  closeOverlay();
  if (dialogs.length > 0) await settled();
  if (page !== "chat") openOverlay({ type: page });
  await settled();
}

export async function openPage(page: Page, turn: AbortSignal): Promise<void> {
  const left = here();
  await open(page, turn);
  earlier = [...earlier, left].slice(-MAX_PLACES);
}

/** Returns where it went, whose tab is still to be chosen. */
export async function goBack(turn: AbortSignal): Promise<Place> {
  const place = earlier.at(-1) ?? (here().page === "chat" ? undefined : { page: "chat" });
  if (!place) throw new Error("There is no earlier page.");
  await open(place.page, turn);
  earlier.pop();
  return place;
}
