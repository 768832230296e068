import { ChartColumn, ChevronRight, Keyboard, Plus, Search, Settings, Zap } from "lucide-react";
import { memo, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { folderName } from "../folders/paths.ts";
import { useHost } from "../host/host-store.ts";
import { NeedsYouButton } from "../questions/needs-you-button.tsx";
import { ScoopTree } from "../scoops/scoop-tree.tsx";
import { openOverlay } from "../shell/view-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ConeMark } from "../ui/cone-mark.tsx";
import { InBatches } from "../ui/in-batches.tsx";
import { AgentSpend } from "../usage/agent-spend.tsx";
import { openCones } from "./cone-actions.ts";
import { ConeMenuItems } from "./cone-menu-items.tsx";
import { flavourOf } from "./flavour.ts";
import { RailRow } from "./rail-row.tsx";

export function Rail() {
  const agents = useHost((host) => host.agents);
  const archived = agents.filter((agent) => agent.archived && !agent.scoop);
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
      <NeedsYouButton />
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
      <InBatches>
        {agents.map((agent) => (
          <ConeRow key={agent.id} cone={agent} />
        ))}
      </InBatches>
    </ul>
  );
}

const ConeRow = memo(function ConeRow({ cone }: { cone: Agent }) {
  return (
    <li>
      <RailRow
        agent={cone}
        mark={
          <ConeMark flavour={flavourOf(cone)} className={`size-7 ${cone.archived ? "opacity-60 grayscale" : ""}`} />
        }
        menu={<ConeMenuItems cone={cone} />}
      >
        <span className="truncate">{cone.archived ? "Click to reopen" : folderName(cone.folder)}</span>
        <AgentSpend agent={cone.id} />
      </RailRow>
      {!cone.archived && <ScoopTree cone={cone} />}
    </li>
  );
});
