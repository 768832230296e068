import { stopAgent } from "../composer/stop.ts";
import { openCones } from "../cones/cone-actions.ts";
import { agentOnScreen, useHostStore } from "../host/host-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";
import { withScoops } from "../scoops/tree.ts";
import { toggleTerminal } from "../terminal/shown.ts";
import { belongsToIme, withMod } from "../ui/keys.tsx";
import { openOverlay, toggleRail } from "./view-store.ts";

/** What Mod and one key do, anywhere in the window. */
export const COMMANDS = [
  { key: "N", label: "New cone", run: () => openOverlay({ type: "new-cone" }) },
  { key: "F", label: "Search all conversations", run: () => openOverlay({ type: "search" }) },
  { key: "B", label: "Show or hide the rail", run: toggleRail },
  { key: "J", label: "Show or hide the terminal", run: toggleTerminal },
  { key: ",", label: "Settings", run: () => openOverlay({ type: "settings" }) },
  { key: "/", label: "Keyboard shortcuts", run: () => openOverlay({ type: "shortcuts" }) },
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
  action();
}

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const host = useHostStore.getState();
  if (!host) return;
  if (event.key === "Escape") {
    const agent = agentOnScreen(host);
    const closesPopup = document.querySelector(":is([role=dialog], [role=menu], [role=listbox])[data-open]");
    return agent?.status === "working" && !closesPopup ? () => stopAgent(agent) : undefined;
  }
  // With Shift, letters are the browser's shortcuts; some layouts need it for a slash.
  if (!withMod(event) || (event.shiftKey && /^[a-z]$/i.test(event.key))) return;
  const command = COMMANDS.find(({ key }) => key === event.key.toUpperCase());
  if (command) return command.run;
  const agent = withScoops(host.agents, openCones(host.agents))[Number(/^Digit([1-9])$/.exec(event.code)?.[1]) - 1];
  return agent && (() => openAgent(agent.id));
}
