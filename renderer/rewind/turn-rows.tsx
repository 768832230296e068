import { FileDiff, GitBranch, History, Pencil, TriangleAlert } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { EndBody, Entry } from "../../app/contract/entries.ts";
import { openPanel } from "../shell/panel-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { counted } from "../ui/wording.ts";
import { branchAt } from "./actions.ts";

/** Shows when its `group/turn` is hovered or focused. Only the user's own message can be edited. */
export function TurnActions({ agent, entry, editable }: { agent: Agent; entry: number; editable?: true }) {
  if (agent.archived || agent.zone) return null;
  const preview = (edit: boolean) => openOverlay({ type: "rewind", entry, edit });
  return (
    <div className="flex shrink-0 justify-end opacity-0 pointer-coarse:opacity-100 transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100">
      <IconButton size="small-icon" icon={History} label="Rewind" onClick={() => preview(false)} />
      {editable && <IconButton size="small-icon" icon={Pencil} label="Edit and resend" onClick={() => preview(true)} />}
      <IconButton
        size="small-icon"
        icon={GitBranch}
        label="Branch into a new cone"
        onClick={() => branchAt(agent, entry)}
      />
    </div>
  );
}

export function FilesChanged({ agent, end }: { agent: Agent; end: Entry<EndBody> }) {
  const counts = end.filesChanged > 0 ? [`${counted(end.filesChanged, "file")} changed`] : [];
  return (
    <div className="py-1.5">
      <Button
        size="small"
        className="font-normal"
        onClick={() => openPanel(agent.id, { type: "review", entry: end.id })}
      >
        {end.unrestorable ? (
          <TriangleAlert className="size-3.5 text-warning" />
        ) : (
          <FileDiff className="size-3.5 text-faint" />
        )}
        {[...counts, ...(end.unrestorable ? ["Not fully restorable"] : [])].join(" · ")}
      </Button>
    </div>
  );
}
