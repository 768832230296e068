import { ChevronDown, Plus } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { useHost } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { ConeMark } from "../ui/cone-mark.tsx";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { openCones, selectCone } from "./cone-actions.ts";
import { ConeMenuItems } from "./cone-menu-items.tsx";
import { flavourOf } from "./flavour.ts";
import { StatusIcon } from "./status-icon.tsx";

export function ConePicker({ cone }: { cone: Agent }) {
  const cones = openCones(useHost((host) => host.agents));
  return (
    <Menu
      trigger={
        <Button look="quiet" size="small" className="min-w-20 pl-1" aria-label={`Cone: ${cone.name}`}>
          <ConeMark flavour={flavourOf(cone)} />
          <span className="truncate font-semibold text-ink">{cone.name}</span>
          <ChevronDown className="size-3.5 text-faint" />
        </Button>
      }
    >
      <MenuChoices
        label="Cones"
        value={cone.id}
        onChoose={selectCone}
        choices={cones.map((other) => ({
          value: other.id,
          content: (
            <>
              <ConeMark flavour={flavourOf(other)} className="-mx-0.5 size-5" />
              <span className="truncate">{other.name}</span>
              <StatusIcon agent={other} />
            </>
          ),
        }))}
      />
      <MenuItem icon={Plus} label="New cone…" keys="Mod+N" onClick={() => openOverlay({ type: "new-cone" })} />
      <MenuSeparator />
      <ConeMenuItems cone={cone} />
    </Menu>
  );
}
