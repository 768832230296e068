import { ChartColumn, ChevronRight, Ellipsis, Keyboard, Plus, Search, Settings, Zap } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { folderName } from "../folders/paths.ts";
import { agentOnScreen, useHost } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ConeMark } from "../ui/cone-mark.tsx";
import { Menu } from "../ui/menu.tsx";
import { AgentSpend } from "../usage/agent-spend.tsx";
import { openCones, selectCone } from "./cone-actions.ts";
import { ConeMenuItems } from "./cone-menu-items.tsx";
import { flavourOf } from "./flavour.ts";
import { StatusIcon } from "./status-icon.tsx";

export function Rail() {
  const agents = useHost((host) => host.agents);
  const archived = agents.filter((agent) => agent.archived);
  const [archiveOpen, setArchiveOpen] = useState(false);

  return (
    <nav aria-label="Agents" className="flex w-rail shrink-0 flex-col border-r bg-rail">
      <div className="flex h-header shrink-0 items-center justify-between pr-2.5 pl-4.5">
        <span className="font-semibold text-lg tracking-tight">
          Parlor<span className="text-accent">.</span>
        </span>
        <IconButton
          icon={Search}
          label="Search"
          keys="Mod+F"
          className="mr-0.5 ml-auto"
          onClick={() => openOverlay({ type: "search" })}
        />
        <IconButton icon={Plus} label="New cone" keys="Mod+N" onClick={() => openOverlay({ type: "new-cone" })} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 py-1">
        <AgentList label="Cones" agents={openCones(agents)} />
        {archived.length > 0 && (
          <Button
            look="quiet"
            size="small"
            className="mt-3 mb-1 ml-0.5"
            aria-expanded={archiveOpen}
            onClick={() => setArchiveOpen(!archiveOpen)}
          >
            <span className="text-faint text-xs">Archived · {archived.length}</span>
            <ChevronRight className={`size-3 text-faint transition-transform ${archiveOpen ? "rotate-90" : ""}`} />
          </Button>
        )}
        {archiveOpen && archived.length > 0 && <AgentList label="Archived cones" agents={archived} />}
      </div>
      <div className="flex items-center justify-between p-2.5">
        <Button look="quiet" size="small" onClick={() => openOverlay({ type: "settings" })}>
          <Settings /> Settings
        </Button>
        <IconButton icon={Zap} label="Licks" className="ml-auto" onClick={() => openOverlay({ type: "licks" })} />
        <IconButton icon={ChartColumn} label="Usage" onClick={() => openOverlay({ type: "usage" })} />
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          keys="Mod+/"
          onClick={() => openOverlay({ type: "shortcuts" })}
        />
      </div>
    </nav>
  );
}

function AgentList({ label, agents }: { label: string; agents: Agent[] }) {
  return (
    <ul aria-label={label} className="flex flex-col gap-0.5">
      {agents.map((agent) => (
        <AgentRow key={agent.id} agent={agent} />
      ))}
    </ul>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const current = useHost((host) => agentOnScreen(host)?.id === agent.id);
  return (
    <li
      className={`group relative flex items-center rounded-lg transition-colors ${current ? "bg-selected" : "hover:bg-hover"}`}
    >
      <button
        type="button"
        aria-current={current ? "page" : undefined}
        onClick={() => selectCone(agent.id)}
        className="flex h-12 min-w-0 flex-1 items-center gap-1.5 rounded-lg pr-2 pl-1.5 text-left -outline-offset-2"
      >
        <ConeMark flavour={flavourOf(agent)} className={`size-7 ${agent.archived ? "opacity-60 grayscale" : ""}`} />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium text-sm/4.5">{agent.name}</span>
          <span className="flex text-faint text-xs/4">
            <span className="truncate">{agent.archived ? "Click to reopen" : folderName(agent.folder)}</span>
            <AgentSpend agent={agent.id} />
          </span>
        </span>
        {/* It gives its place to the menu's button. */}
        <span className="grid w-6 shrink-0 place-items-center pointer-coarse:mr-7 group-hover:opacity-0 group-has-[>[aria-haspopup]:is(:focus-visible,[data-popup-open])]:opacity-0">
          <StatusIcon agent={agent} />
        </span>
      </button>
      <Menu
        trigger={
          <Button
            look="quiet"
            size="small-icon"
            aria-label={`Actions for ${agent.name}`}
            className="absolute right-2 pointer-coarse:opacity-100 opacity-0 focus-visible:opacity-100 group-hover:opacity-100 data-popup-open:opacity-100"
          >
            <Ellipsis />
          </Button>
        }
      >
        <ConeMenuItems cone={agent} />
      </Menu>
    </li>
  );
}
