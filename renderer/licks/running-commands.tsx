import { useId } from "react";
import type { BackgroundCommand } from "../../app/contract/licks.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { call } from "../host/connection.ts";
import { useAgentName } from "../scoops/use-agent-name.ts";
import { Button } from "../ui/button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { iconOf } from "./channels.ts";
import { moment } from "./moment.ts";

const Icon = iconOf("bash");

const AgentName = ({ id }: { id: string }) => useAgentName(id) ?? id;

export function RunningCommands({ commands }: { commands: BackgroundCommand[] }) {
  const headingId = useId();
  if (commands.length === 0) return null;
  return (
    <section aria-labelledby={headingId} className="flex flex-col gap-2">
      <h3 id={headingId} className="font-semibold">
        Running in the background
      </h3>
      <ul className="divide-y rounded-lg border bg-canvas">
        {commands.map(({ id, agent, command, startedAt }) => (
          <li key={id} className="flex items-center gap-3 py-2.5 pr-2.5 pl-3.5">
            <Icon className="text-accent" />
            <div className="min-w-0 flex-1 text-xs/5">
              <p data-private className="truncate font-mono" title={command}>
                {revealedLine(command)}
              </p>
              <p className="truncate text-faint">
                {id} · <AgentName id={agent} /> · since {moment(startedAt)}
              </p>
            </div>
            <Button size="small" aria-label={`End ${id}`} onClick={() => attempt(call("licks.endCommand", { id }))}>
              End
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
