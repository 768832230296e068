import { createPortal } from "react-dom";
import { concerns, isEcho } from "../../app/contract/pending.ts";
import { isZone } from "../../app/contract/zones.ts";
import { byId } from "../host/agent-lookups.ts";
import { useHost } from "../host/host-store.ts";
import { QuestionCard } from "../questions/question-card.tsx";
import { useDialogFeet } from "../ui/dialog-feet.ts";
import { bringIntoView } from "../ui/form.tsx";
import { useDrivers } from "./driver.ts";

/** A dialog covers the chat, so what the agent that drives it asks is shown in the dialog. */
export function DriverQuestions() {
  const drivers = useDrivers();
  const feet = useDialogFeet();
  // A zone shows its own, unless a dialog covers its page.
  const covered = drivers.filter((driver) => !isZone(driver) || feet.length > 1);
  const pending = useHost(({ pending, agents }) =>
    pending.find((one) => one.call && !isEcho(one) && covered.some((driver) => concerns(one, driver, byId(agents)))),
  );
  const foot = feet.at(-1);
  if (!pending || !foot) return null;
  return createPortal(
    <div key={pending.id} ref={bringIntoView} data-private className="-mx-3 max-h-[60vh] overflow-y-auto px-3">
      <QuestionCard pending={pending} />
    </div>,
    foot,
  );
}
