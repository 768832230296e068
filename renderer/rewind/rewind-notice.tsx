import { History } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { call } from "../host/connection.ts";
import { openPanel } from "../shell/panel-store.ts";
import { LinkButton } from "../ui/link-button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { undoRewind } from "./actions.ts";

interface RewindNoticeProps {
  agent: Agent;
  id: number;
  text: string;
  undoable: boolean;
}

export function RewindNotice({ agent, id, text, undoable }: RewindNoticeProps) {
  return (
    <div className="flex gap-2 pt-4 pb-0.5 text-faint text-sm">
      <History className="mt-0.75 size-3.5" />
      <div className="flex flex-wrap gap-x-3 gap-y-1">
        <p className="wrap-anywhere">{text}</p>
        {undoable && <LinkButton onClick={() => undoRewind(agent)}>Undo rewind</LinkButton>}
        {undoable && agent.licksHeld && (
          <LinkButton onClick={() => attempt(call("licks.endHold", { to: agent.id }))}>Let licks run</LinkButton>
        )}
        <LinkButton
          hidden={agent.zone !== undefined}
          className="text-muted!"
          onClick={() => openPanel(agent.id, { type: "dropped", notice: id })}
        >
          Show what was dropped
        </LinkButton>
      </div>
    </div>
  );
}
