import { Dialog } from "@base-ui/react/dialog";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { Spinner } from "./spinner.tsx";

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

export function FinderField({ busy, ...props }: { busy?: boolean } & ComponentProps<typeof Command.Input>) {
  return (
    <div className="flex items-center gap-2.5 border-b px-4 text-faint">
      {busy ? <Spinner /> : <Search className="size-3.5" />}
      <Command.Input className="h-12 min-w-0 flex-1 text-ink outline-none" {...props} />
    </div>
  );
}
