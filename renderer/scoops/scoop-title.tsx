import { ChevronDown } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { selectCone } from "../cones/cone-actions.ts";
import { flavourOf } from "../cones/flavour.ts";
import { coneOnScreen, useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { ConeMark } from "../ui/cone-mark.tsx";
import { Menu } from "../ui/menu.tsx";
import { Tag } from "../ui/tag.tsx";
import { NumberedName } from "./numbered-name.tsx";
import { ScoopMark } from "./scoop-mark.tsx";
import { ScoopMenuItems } from "./scoop-menu-items.tsx";
import { isStarting } from "./starting.ts";

/** In the header: the way back to the cone, then the scoop and its menu. */
export function ScoopTitle({ agent }: { agent: Agent }) {
  const cone = useHost(coneOnScreen);
  return (
    <>
      {cone && (
        <Button
          look="quiet"
          size="small"
          className="min-w-9 shrink-100 pl-1 font-normal"
          aria-label={`Back to ${cone.name}`}
          onClick={() => selectCone(cone.id)}
        >
          <ConeMark flavour={flavourOf(cone)} />
          <span className="@max-tight:hidden truncate">{cone.name}</span>
        </Button>
      )}
      <span aria-hidden className="text-faint">
        /
      </span>
      <Menu
        trigger={
          <Button
            look="quiet"
            size="small"
            className="min-w-20 pl-1.5"
            aria-label={`Scoop: ${numberedName(agent)}`}
            disabled={isStarting(agent)}
          >
            <ScoopMark agent={agent} />
            <NumberedName agent={agent} className="font-semibold text-ink" />
            <ChevronDown className="size-3.5 text-faint" />
          </Button>
        }
      >
        <ScoopMenuItems scoop={agent} />
      </Menu>
      <span className="mr-auto flex @max-tight:hidden gap-1 pl-1">
        {agent.scoop?.role && <Tag>{agent.scoop.role}</Tag>}
        {agent.scoop?.oneShot && <Tag>one-shot</Tag>}
      </span>
    </>
  );
}
