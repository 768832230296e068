import { Folder, PanelLeft, SquareTerminal } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { configure } from "../cones/cone-actions.ts";
import { ConePicker } from "../cones/cone-picker.tsx";
import { FolderButton } from "../folders/folder-button.tsx";
import { folderName } from "../folders/paths.ts";
import { useHost } from "../host/host-store.ts";
import { SetGoalButton } from "../memory/agenda-bar.tsx";
import { ModePicker } from "../permissions/mode-picker.tsx";
import { matters, pendingIn } from "../questions/pending.ts";
import { WaitingBadge } from "../questions/waiting-badge.tsx";
import { ScoopTitle } from "../scoops/scoop-title.tsx";
import { SprinklesButton } from "../sprinkles/sprinkles-button.tsx";
import { toggleTerminal } from "../terminal/shown.ts";
import { IconButton } from "../ui/button.tsx";
import { deferred } from "../ui/deferred.tsx";
import { toggleRail } from "./view-store.ts";

const ContextMeter = deferred(async () => (await import("../context/context-meter.tsx")).ContextMeter);

export function Header({ agent, railShown }: { agent: Agent; railShown: boolean }) {
  const elsewhere = useHost((host) => matters(host).length - pendingIn(host, agent.id).length);
  return (
    <header className="@container flex h-header shrink-0 items-center gap-0.5 border-b pr-4 pl-2.5">
      <h1 className="sr-only">{agent.name}</h1>
      <IconButton
        icon={PanelLeft}
        label={railShown ? "Hide the rail" : "Show the rail"}
        keys="Mod+B"
        onClick={toggleRail}
      />
      {!railShown && elsewhere > 0 && (
        <WaitingBadge count={elsewhere} className="pointer-events-none -mt-4 -ml-3.5 scale-90" />
      )}
      {agent.scoop ? <ScoopTitle agent={agent} /> : <ConeControls agent={agent} />}
      <div className="ml-auto shrink-0">
        <ContextMeter agent={agent.id} />
      </div>
      <SprinklesButton agent={agent.id} />
      <IconButton icon={SquareTerminal} label="Terminal" keys="Mod+J" className="-mr-1.5" onClick={toggleTerminal} />
    </header>
  );
}

function ConeControls({ agent }: { agent: Agent }) {
  return (
    <>
      <ConePicker cone={agent} />
      <FolderButton
        look="quiet"
        size="small"
        className="min-w-7.5 shrink-100 font-normal"
        aria-label={`Folder: ${folderName(agent.folder)}`}
        title={agent.folder}
        from={agent.folder}
        onChoose={(folder) => configure(agent, { folder })}
      >
        <Folder className="size-3.5" />
        <span className="@max-tight:hidden truncate">{folderName(agent.folder)}</span>
      </FolderButton>
      <ModePicker agent={agent} />
      <SetGoalButton />
    </>
  );
}
