import { CircleAlert, CircleDashed } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { useHost } from "../host/host-store.ts";
import { pendingIn } from "../questions/pending.ts";
import { WaitingBadge } from "../questions/waiting-badge.tsx";
import { Spinner } from "../ui/spinner.tsx";

const STATUS_WORDS = { working: "Working", failed: "Needs you" };

export function StatusIcon({ agent: { id, status, archived, scoop }, unread }: { agent: Agent; unread?: boolean }) {
  const questions = useHost((host) => pendingIn(host, id).length);
  if (questions > 0) return <WaitingBadge count={questions} />;
  if (status === "idle" && unread)
    return <span role="img" aria-label="Unread" className="size-2 rounded-full bg-accent" />;
  if (status === "idle" || archived) return null;
  // A scoop's row has a clock to show that it is alive. A rail full of spinners would slow every frame.
  const working = scoop ? <CircleDashed className="size-3.5" /> : <Spinner />;
  return (
    <span role="img" aria-label={STATUS_WORDS[status]} className="text-faint">
      {status === "working" ? working : <CircleAlert className="size-3.5 text-danger" />}
    </span>
  );
}
