import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { ZONE_PAGES, type ZonePage } from "../../app/contract/zones.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { setZoneShown, useZonesShown } from "./shown.ts";

const ZonePanel = deferred(async () => (await import("./zone-panel.tsx")).ZonePanel);

/** A page with "Ask about this page". The conversation is beside it where there is room, and otherwise below. */
export function PageWithZone({ page, guidance, children }: { page: ZonePage; guidance: string; children: ReactNode }) {
  const shown = useZonesShown(({ pages }) => pages.includes(page));
  const opener = useRef<HTMLButtonElement>(null);

  function close() {
    opener.current?.focus();
    setZoneShown(page, false);
  }

  return (
    <Dialog large title={ZONE_PAGES[page]} guidance={guidance} onClose={closeOverlay}>
      <div className="flex min-h-0 flex-1 roomy:flex-row flex-col">
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
        <Button
          ref={opener}
          look="quiet"
          size="small"
          aria-expanded={shown}
          className="absolute top-3 right-11 aria-expanded:bg-selected aria-expanded:text-ink"
          onClick={() => setZoneShown(page, !shown)}
        >
          <MessageCircleQuestion className="size-3.5 text-accent" /> Ask about this page
        </Button>
        {shown && <ZonePanel page={page} onClose={close} />}
      </div>
    </Dialog>
  );
}
