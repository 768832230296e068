import { FileDiff, GitBranch, History, Pencil, TriangleAlert } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { EndBody, Entry } from "../../app/contract/entries.ts";
import { call } from "../host/connection.ts";
import { openPanel } from "../shell/panel-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { counted } from "../ui/wording.ts";
import { branchAt, undoRewind } from "./actions.ts";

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

const LINK = "rounded-sm font-medium hover:underline";

export function RewindNotice({
  agent,
  id,
  text,
  undoable,
}: {
  agent: Agent;
  id: number;
  text: string;
  undoable: boolean;
}) {
  return (
    <div className="flex gap-2 pt-4 pb-0.5 text-faint text-sm">
      <History className="mt-0.75 size-3.5" />
      <div className="flex flex-wrap gap-x-3 gap-y-1">
        <p className="wrap-anywhere">{text}</p>
        {undoable && (
          <button type="button" className={`${LINK} text-accent`} onClick={() => undoRewind(agent)}>
            Undo rewind
          </button>
        )}
        {undoable && agent.licksHeld && (
          <button
            type="button"
            className={`${LINK} text-accent`}
            onClick={() => attempt(call("licks.endHold", { to: agent.id }))}
          >
            Let licks run
          </button>
        )}
        <button
          type="button"
          hidden={agent.zone !== undefined}
          className={`${LINK} text-muted`}
          onClick={() => openPanel(agent.id, { type: "dropped", notice: id })}
        >
          Show what was dropped
        </button>
      </div>
    </div>
  );
}
