import { Inbox } from "lucide-react";
import { useHost } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { needsOf } from "./needs.ts";

/** At the rail's foot, where its coming and going moves nothing that the user may be aiming at. */
export function NeedsYouButton() {
  const count = useHost((host) => needsOf(host).length);
  if (count === 0) return null;
  return (
    <Button className="mx-2.5 shrink-0 animate-appear" onClick={() => openOverlay({ type: "needs-you" })}>
      <Inbox className="text-accent" /> Needs you
      <span className="ml-auto font-semibold text-accent tabular-nums">{count}</span>
    </Button>
  );
}
