import { Dialog } from "@base-ui/react/dialog";
import type { KeyboardEvent, ReactNode } from "react";

/** The frame of a search field and its list, open for as long as it is mounted. */
export function Finder({ label, onClose, children }: { label: string; onClose(): void; children: ReactNode }) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    // Otherwise it would also close a page underneath.
    event.stopPropagation();
    onClose();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Viewport className="fixed inset-0 flex items-start justify-center p-3 wide:pt-[12vh]">
          <Dialog.Popup
            aria-label={label}
            onKeyDown={onKeyDown}
            className="floating w-full max-w-2xl overflow-hidden rounded-xl"
          >
            {children}
          </Dialog.Popup>
        </Dialog.Viewport>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
