import { numberedName } from "../../app/contract/scoops.ts";
import { ZONE_PAGES, type ZonePage } from "../../app/contract/zones.ts";
import { declaredOnScreen, isAction } from "../actions/declarations.ts";
import { currentPage } from "../actions/open-page.ts";
import { openCones } from "../cones/cone-actions.ts";
import { byId } from "../host/agent-lookups.ts";
import { call } from "../host/connection.ts";
import { useHostStore } from "../host/host-store.ts";
import { withScoops } from "../scoops/tree.ts";
import { schemaOf } from "../screen/look.ts";
import { SECTION_NAMES } from "../settings/settings-dialog.tsx";
import { COMMANDS, goToAgent } from "../shell/shortcuts.ts";
import { openOverlay } from "../shell/view-store.ts";
import { capitalised } from "../ui/wording.ts";
import { setZoneShown } from "../zones/shown.ts";
import { togglePalette } from "./palette-store.ts";
import "../settings/theme-action.ts";

export interface Item {
  group: string;
  label: string;
  detail?: string;
  keys?: string;
  run(): unknown;
}

function declaredItems(): Item[] {
  return declaredOnScreen()
    .filter(isAction)
    .flatMap(({ description, input, value, run, element }): Item[] => {
      const group = element === document.body ? "Window" : "On this page";
      if (!input) return [{ group, label: description, run: () => run(undefined, call) }];
      return (schemaOf(input).enum ?? []).map((choice) => ({
        group,
        label: `${description}: ${capitalised(`${choice}`)}`,
        detail: choice === value ? "Current" : undefined,
        run: () => run(choice, call),
      }));
    });
}

/** The user's alone, and so not a declared action. */
function zoneItems(): Item[] {
  return (Object.keys(ZONE_PAGES) as ZonePage[])
    .filter((page) => page === currentPage())
    .map((page) => ({ group: "On this page", label: "Ask about this page", run: () => setZoneShown(page, true) }));
}

function agentItems(): Item[] {
  const agents = useHostStore.getState()?.agents ?? [];
  return withScoops(agents, openCones(agents)).map(({ id, name, scoop }, index) => ({
    group: "Cones and scoops",
    label: numberedName({ id, name }),
    detail: scoop && `Scoop of ${byId(agents).get(scoop.cone)?.name}`,
    keys: index < 9 ? `Mod+${index + 1}` : undefined,
    run: () => goToAgent(id),
  }));
}

/** In the order in which they are listed before anything is typed. */
export function paletteItems(): Item[] {
  const declared = declaredItems();
  const commands = COMMANDS.flatMap(({ run, ...command }) => (run && run !== togglePalette ? { ...command, run } : []));
  const sections = SECTION_NAMES.map((section) => ({
    group: "Settings",
    label: `Settings: ${section}`,
    run: () => openOverlay({ type: "settings", section }),
  }));
  return [
    ...declared.filter(({ group }) => group !== "Window"),
    ...zoneItems(),
    ...commands,
    ...declared.filter(({ group }) => group === "Window"),
    ...agentItems(),
    ...sections,
  ];
}

/** Those that hold every word. One that begins with what was typed comes first, so that Enter takes it. */
export function matching(items: Item[], typed: string): Item[] {
  const query = typed.trim().toLowerCase();
  const words = query.split(/\s+/);
  const leads = ({ label }: Item) => Number(label.toLowerCase().startsWith(query));
  return items
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => leads(b) - leads(a));
}
