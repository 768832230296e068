import { Dialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";

/** A panel over the left of a narrow window, open for as long as it is mounted. */
export function Drawer({ label, onClose, children }: { label: string; onClose(): void; children: ReactNode }) {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Popup aria-label={label} className="fixed inset-y-0 left-0 flex shadow-float outline-none">
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
