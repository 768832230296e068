import { create } from "zustand";
import type { HostEvent } from "../../app/contract/events.ts";
import type { Sprinkle } from "../../app/contract/sprinkles.ts";
import { call } from "../host/connection.ts";
import { agentOnScreen, useHostStore } from "../host/host-store.ts";
import { usePanel } from "../shell/panel-store.ts";

/** Where the side panel fits beside the chat: `roomy` in tokens.css. */
const HAS_ROOM = "(min-width: 64rem)";

export const useSprinkles = create<Sprinkle[]>(() => []);

export async function loadSprinkles(): Promise<void> {
  useSprinkles.setState(await call("sprinkles.list", {}), true);
}

export function applySprinkles({ sprinkles, made }: Extract<HostEvent, { type: "sprinkles" }>): void {
  useSprinkles.setState(sprinkles, true);
  const sprinkle = sprinkles.find(({ name }) => name === made);
  if (sprinkle) offer(sprinkle);
}

/** A new sprinkle opens beside the chat that it came from, but covers nothing that the user is looking at. */
function offer({ name, owner }: Sprinkle): void {
  const host = useHostStore.getState();
  const shown = host && agentOnScreen(host);
  if (!shown || !matchMedia(HAS_ROOM).matches) return;
  const isFromHere = owner === shown.id || host.agents.find(({ id }) => id === owner)?.scoop?.cone === shown.id;
  const { agent, panel } = usePanel.getState();
  const isTaken = agent === shown.id && panel && !(panel.type === "sprinkles" && panel.unasked);
  if (isFromHere && !isTaken) usePanel.setState({ agent: shown.id, panel: { type: "sprinkles", name, unasked: true } });
}

/** The sprinkle in this window's panel, if it is that agent's. */
export function useOpenSprinkleOf(agent: string): string | undefined {
  const open = usePanel(({ panel }) => (panel?.type === "sprinkles" ? panel.name : undefined));
  return useSprinkles((all) => all.find(({ name, owner }) => name === open && owner === agent)?.name);
}
