import { CircleAlert } from "lucide-react";
import type { AgentStatus } from "../../app/contract/agents.ts";
import { Spinner } from "../ui/spinner.tsx";

const STATUS_WORDS = { working: "Working", failed: "Needs you" };

export function StatusIcon({ status }: { status: AgentStatus }) {
  if (status === "idle") return null;
  return (
    <span role="img" aria-label={STATUS_WORDS[status]} className="text-faint">
      {status === "working" ? <Spinner /> : <CircleAlert className="size-3.5 text-danger" />}
    </span>
  );
}
