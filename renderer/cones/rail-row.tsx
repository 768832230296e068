import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { agentOnScreen, useHost } from "../host/host-store.ts";
import { NumberedName } from "../scoops/numbered-name.tsx";
import { openAgent } from "../scoops/scoop-actions.ts";
import { Button } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { StatusIcon } from "./status-icon.tsx";

interface RailRowProps {
  agent: Agent;
  mark: ReactNode;
  menu: ReactNode;
  /** Beside its name. */
  figures?: ReactNode;
  small?: boolean;
  unread?: boolean;
  /** The line under its name. */
  children: ReactNode;
}

export function RailRow({ agent, mark, menu, figures, small, unread, children }: RailRowProps) {
  const current = useHost((host) => agentOnScreen(host)?.id === agent.id);
  return (
    // Out of view it is neither styled nor laid out, so hundreds of rows cost no more a frame than a screenful.
    <div
      className={`group relative flex items-center rounded-lg transition-colors [content-visibility:auto] ${small ? "h-10.5" : "h-12"} ${current ? "bg-selected" : "hover:bg-hover"}`}
    >
      <button
        type="button"
        aria-current={current ? "page" : undefined}
        onClick={() => openAgent(agent.id)}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-lg pr-2 pl-1.5 text-left -outline-offset-2"
      >
        {mark}
        <span className="min-w-0 flex-1">
          <span className="flex items-baseline gap-2">
            <NumberedName
              agent={agent}
              className={`flex-1 text-sm/4.5 ${unread ? "font-semibold" : small ? "" : "font-medium"}`}
            />
            {figures && <span className="flex shrink-0 gap-1.5 text-faint text-xs tabular-nums">{figures}</span>}
          </span>
          <span className="flex text-faint text-xs/4">{children}</span>
        </span>
        {/* It gives its place to the menu's button. */}
        <span className="grid w-6 shrink-0 place-items-center pointer-coarse:mr-7 group-hover:opacity-0 group-has-[>[aria-haspopup]:is(:focus-visible,[data-popup-open])]:opacity-0">
          <StatusIcon agent={agent} unread={unread} />
        </span>
      </button>
      {menu && (
        <Menu
          trigger={
            <Button
              look="quiet"
              size="small-icon"
              aria-label={`Actions for ${numberedName(agent)}`}
              className="absolute right-2 pointer-coarse:opacity-100 opacity-0 focus-visible:opacity-100 group-hover:opacity-100 data-popup-open:opacity-100"
            >
              <Ellipsis />
            </Button>
          }
        >
          {menu}
        </Menu>
      )}
    </div>
  );
}
