import { CornerDownRight, ListEnd } from "lucide-react";
import type { Delivery } from "../../app/contract/agents.ts";

const MARKS = {
  steer: { icon: CornerDownRight, label: "Steer", meaning: "Read as soon as the running tools finish" },
  "follow-up": { icon: ListEnd, label: "Follow-up", meaning: "Waits for the end of the turn" },
};

export function DeliveryMark({ delivery }: { delivery: Delivery }) {
  const { icon: Icon, label, meaning } = MARKS[delivery];
  return (
    <span title={meaning} className="flex shrink-0 items-center gap-1 text-faint text-xs">
      <Icon className="size-3" />
      {label}
    </span>
  );
}
