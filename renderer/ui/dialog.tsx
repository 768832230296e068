import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

interface DialogProps {
  title: string;
  description?: string;
  /** Room for sections side by side. The content then pads and scrolls itself. */
  large?: boolean;
  /** As `large`, but only as tall as its content. */
  list?: boolean;
  /** Asked as it closes. False leaves the focus to whatever the dialog has opened. */
  returnsFocus?(): boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted. Focus starts at the first control of its content. */
export function Dialog({ title, description, large, list, returnsFocus, onClose, children }: DialogProps) {
  const bare = large || list;
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-scrim" />
        <Base.Viewport className="fixed inset-0 flex items-start justify-center p-3 wide:py-[7vh]">
          <Base.Popup
            finalFocus={returnsFocus}
            className={`floating relative flex max-h-full w-full flex-col rounded-xl ${large ? "h-full max-w-3xl wide:h-170 overflow-hidden" : list ? "max-w-2xl overflow-hidden" : "max-w-md overflow-y-auto p-5"}`}
          >
            <Base.Title className={`font-semibold text-lg tracking-tight ${bare ? "border-b px-5 py-3.5" : "pr-8"}`}>
              {title}
            </Base.Title>
            {description && <Base.Description className="mt-1 text-muted text-sm">{description}</Base.Description>}
            {children}
            <Base.Close
              aria-label="Close"
              render={
                <Button look="quiet" size="icon" className={`absolute ${bare ? "top-3 right-3" : "top-4.5 right-4"}`} />
              }
            >
              <X />
            </Base.Close>
          </Base.Popup>
        </Base.Viewport>
      </Base.Portal>
    </Base.Root>
  );
}

/** Cancel, then the dialog's own button. */
export function DialogActions({ children }: { children: ReactNode }) {
  return (
    <div className="mt-1 flex justify-end gap-2">
      <Base.Close render={<Button />}>Cancel</Base.Close>
      {children}
    </div>
  );
}
