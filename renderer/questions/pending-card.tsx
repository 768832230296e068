import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { useHost } from "../host/host-store.ts";
import { moment } from "../licks/moment.ts";
import { Card } from "../ui/card.tsx";
import { useArmed } from "./use-armed.ts";

export interface PendingCardProps {
  pending: Pending;
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions: ReactNode;
  /** What becomes of it if nobody answers. */
  lapse?: string;
}

/** What every question to a person has. It never takes the focus, and its buttons wait a moment. */
export function PendingCard({ pending, icon, title, children, actions, lapse = "denied" }: PendingCardProps) {
  const armed = useArmed();
  const scoop = useHost((host) => host.agents.find(({ id, scoop }) => id === pending.agent && scoop));
  return (
    <div className="animate-appear pt-2.5 pb-2">
      <Card
        tone="question"
        icon={icon}
        title={scoop ? `${numberedName(scoop)} asks: ${title}` : title}
        actions={
          <fieldset disabled={!armed} className="flex min-w-0 flex-1 flex-wrap gap-2">
            {actions}
          </fieldset>
        }
      >
        {children}
        {pending.expiresAt !== null && (
          <p className="text-faint text-xs">
            Without an answer by {moment(pending.expiresAt)} it will be {lapse}, so that later work is not held up.
          </p>
        )}
      </Card>
    </div>
  );
}
