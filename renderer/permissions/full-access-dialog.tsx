import type { Agent } from "../../app/contract/agents.ts";
import { call } from "../host/connection.ts";
import { ActionDialog } from "../shell/action-dialog.tsx";

export function FullAccessDialog({ cone }: { cone: Agent }) {
  return (
    <ActionDialog
      danger
      title={`Give ${cone.name} full access?`}
      description="Its sandbox is switched off and it asks nothing, also while you are away. It can then:"
      verb="Give full access"
      action={() => call("agent.configure", { to: cone.id, mode: "full" })}
    >
      <ul className="-mt-1 list-disc space-y-1 pl-5 text-sm marker:text-faint">
        <li>change or delete any of your files</li>
        <li>read your SSH keys, passwords and API keys</li>
        <li>send anything to anyone</li>
      </ul>
      <p className="text-muted text-sm">A web page or a file that it reads can mislead it into doing so.</p>
    </ActionDialog>
  );
}
