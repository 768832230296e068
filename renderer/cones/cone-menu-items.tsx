import { Archive, ArchiveRestore, Pencil, Trash2 } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { openOverlay } from "../shell/view-store.ts";
import { MenuItem } from "../ui/menu.tsx";
import { archiveCone, selectCone } from "./cone-actions.ts";

export function ConeMenuItems({ cone }: { cone: Agent }) {
  return (
    <>
      <MenuItem icon={Pencil} label="Rename…" onClick={() => openOverlay({ type: "rename-cone", cone })} />
      {cone.archived ? (
        <MenuItem icon={ArchiveRestore} label="Reopen" onClick={() => selectCone(cone.id)} />
      ) : (
        <MenuItem icon={Archive} label="Archive" onClick={() => archiveCone(cone)} />
      )}
      <MenuItem danger icon={Trash2} label="Delete…" onClick={() => openOverlay({ type: "delete-cone", cone })} />
    </>
  );
}
