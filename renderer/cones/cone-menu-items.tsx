import { Archive, ArchiveRestore, FileJson, FileText, Pencil, ScrollText, Target, Trash2 } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { useChat } from "../chat/chat-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { MenuItem } from "../ui/menu.tsx";
import { attempt } from "../ui/toasts.tsx";
import { archiveCone, selectCone } from "./cone-actions.ts";
import { saveExport } from "./export.ts";

export function ConeMenuItems({ cone }: { cone: Agent }) {
  const onScreen = useChat(({ chat }) => chat?.agent === cone.id);
  return (
    <>
      <MenuItem icon={Pencil} label="Rename…" onClick={() => openOverlay({ type: "rename-cone", cone })} />
      {onScreen && <MenuItem icon={Target} label="Set a goal…" onClick={() => openOverlay({ type: "goal" })} />}
      <MenuItem
        icon={ScrollText}
        label="Instructions and refinements…"
        onClick={() => openOverlay({ type: "instructions", cone })}
      />
      <MenuItem icon={FileText} label="Export as Markdown" onClick={() => attempt(saveExport(cone, "markdown"))} />
      <MenuItem icon={FileJson} label="Export as JSON" onClick={() => attempt(saveExport(cone, "json"))} />
      {cone.archived ? (
        <MenuItem icon={ArchiveRestore} label="Reopen" onClick={() => selectCone(cone.id)} />
      ) : (
        <MenuItem icon={Archive} label="Archive" onClick={() => archiveCone(cone)} />
      )}
      <MenuItem danger icon={Trash2} label="Delete…" onClick={() => openOverlay({ type: "delete-cone", cone })} />
    </>
  );
}
