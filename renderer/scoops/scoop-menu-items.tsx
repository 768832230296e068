import { FileText, Pencil, Square, Trash2 } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { stopAgent } from "../composer/stop.ts";
import { saveExport } from "../cones/export.ts";
import { call } from "../host/connection.ts";
import { openOverlay } from "../shell/view-store.ts";
import { useOpenSprinkleOf } from "../sprinkles/sprinkle-store.ts";
import { MenuItem } from "../ui/menu.tsx";
import { attempt } from "../ui/toasts.tsx";

export function ScoopMenuItems({ scoop }: { scoop: Agent }) {
  const isWorking = scoop.status === "working";
  const asks = useOpenSprinkleOf(scoop.id) !== undefined || isWorking;
  const drop = () =>
    asks ? openOverlay({ type: "drop-scoop", scoop }) : attempt(call("scoops.drop", { to: scoop.id }));
  return (
    <>
      {isWorking && <MenuItem icon={Square} label="Stop" onClick={() => stopAgent(scoop)} />}
      {!scoop.archived && (
        <MenuItem icon={Pencil} label="Rename…" onClick={() => openOverlay({ type: "rename-scoop", scoop })} />
      )}
      <MenuItem icon={FileText} label="Export as Markdown" onClick={() => attempt(saveExport(scoop, "markdown"))} />
      {!scoop.archived && <MenuItem danger icon={Trash2} label={asks ? "Drop…" : "Drop"} onClick={drop} />}
    </>
  );
}
