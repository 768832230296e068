import { stopAgent } from "../composer/stop.ts";
import { openCones } from "../cones/cone-actions.ts";
import { agentOnScreen, useHostStore } from "../host/host-store.ts";
import { closePalette, togglePalette } from "../palette/palette-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";
import { withScoops } from "../scoops/tree.ts";
import { toggleTerminal } from "../terminal/shown.ts";
import { belongsToIme, withMod } from "../ui/keys.tsx";
import { closeOverlay, type Overlay, openOverlay, toggleRail } from "./view-store.ts";

interface Command {
  group: "Writing" | "Go to" | "Window";
  label: string;
  keys?: string;
  /** Left out where what the keys do depends on where the focus is, or on the key. */
  run?(): unknown;
}

const opening = (overlay: Overlay) => () => openOverlay(overlay);

/** The one list behind the keys, the palette and the dialog of shortcuts. These are the user's, never an agent's. */
export const COMMANDS: Command[] = [
  { group: "Writing", label: "Send, or steer a working cone", keys: "Enter" },
  { group: "Writing", label: "Queue a follow-up", keys: "Mod+Enter" },
  { group: "Writing", label: "New line", keys: "Shift+Enter" },
  { group: "Writing", label: "Point at a file, scoop or message", keys: "@" },
  { group: "Writing", label: "Ask about the selection", keys: "Mod+'" },
  { group: "Writing", label: "Stop", keys: "Esc" },
  { group: "Go to", label: "A cone or scoop", keys: "Mod+1–9" },
  { group: "Go to", label: "Search all conversations", keys: "Mod+F", run: opening({ type: "search" }) },
  { group: "Go to", label: "Needs you", run: opening({ type: "needs-you" }) },
  { group: "Go to", label: "Licks", run: opening({ type: "licks" }) },
  { group: "Go to", label: "Usage", run: opening({ type: "usage" }) },
  { group: "Go to", label: "Settings", keys: "Mod+,", run: opening({ type: "settings" }) },
  { group: "Go to", label: "Keyboard shortcuts", keys: "Mod+/", run: opening({ type: "shortcuts" }) },
  { group: "Window", label: "Command palette", keys: "Mod+K", run: togglePalette },
  { group: "Window", label: "New cone", keys: "Mod+N", run: opening({ type: "new-cone" }) },
  { group: "Window", label: "Show or hide the rail", keys: "Mod+B", run: toggleRail },
  { group: "Window", label: "Show or hide the terminal", keys: "Mod+J", run: toggleTerminal },
];

/** Listens while capturing, so that it sees a menu or dialog before Esc has closed it. */
export function listenForShortcuts(): () => void {
  window.addEventListener("keydown", onKeyDown, true);
  return () => window.removeEventListener("keydown", onKeyDown, true);
}

function onKeyDown(event: KeyboardEvent): void {
  const action = event.repeat || belongsToIme(event) ? undefined : actionFor(event);
  // In the terminal, Esc and Control are the program's. Only the way out is kept.
  const inTerminal = event.target instanceof Element && event.target.closest("[data-terminal]") && !event.metaKey;
  if (!action || (inTerminal && action !== toggleTerminal)) return;
  event.preventDefault();
  if (action !== togglePalette) closePalette();
  action();
}

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const host = useHostStore.getState();
  if (!host) return;
  if (event.key === "Escape") {
    const agent = agentOnScreen(host);
    const closesPopup = document.querySelector(
      ":is([role=dialog], [role=menu], [role=listbox])[data-open], [data-takes-escape]:focus-within",
    );
    return agent?.status === "working" && !closesPopup ? () => stopAgent(agent) : undefined;
  }
  // With Shift, letters are the browser's shortcuts; some layouts need it for a slash.
  const key = keyOf(event);
  if (!withMod(event) || (event.shiftKey && /^[A-Z]$/.test(key))) return;
  const command = COMMANDS.find(({ keys }) => keys === `Mod+${key}`);
  if (command) return command.run;
  const agent = withScoops(host.agents, openCones(host.agents))[Number(/^Digit([1-9])$/.exec(event.code)?.[1]) - 1];
  return agent && (() => goToAgent(agent.id));
}

/** A layout without Latin letters, such as Russian or Greek, goes by where the key is. */
function keyOf({ key, code }: KeyboardEvent): string {
  const isOtherScript = /^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return (isOtherScript && /^Key(.)$/.exec(code)?.[1]) || key.toUpperCase();
}

/** A page that stayed open would hide that the cone has changed. */
export function goToAgent(id: string): Promise<boolean> {
  closeOverlay();
  return openAgent(id);
}
