import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode, SyntheticEvent } from "react";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { Button } from "./button.tsx";
import { offerFoot } from "./dialog-feet.ts";

interface DialogProps {
  title: string;
  description?: string;
  /** What an agent that reads the screen is told while it is open. */
  guidance?: string;
  /** It shows the chat or the user's files, so an agent reads only its title. */
  unread?: boolean;
  /** Room for sections side by side. The content then pads and scrolls itself. */
  large?: boolean;
  /** As `large`, but only as tall as its content. */
  list?: boolean;
  /** Asked as it closes. False leaves the focus to whatever the dialog has opened. */
  returnsFocus?(): boolean;
  onClose(): void;
  children: ReactNode;
}

/** An agent does not close a dialog that holds the user's typing. */
function noteTyping({ currentTarget, nativeEvent }: SyntheticEvent<HTMLElement>): void {
  if (nativeEvent instanceof InputEvent) currentTarget.dataset.typedIn = "";
}

/** Open for as long as it is mounted. Focus starts at the first control of its content. */
export function Dialog(props: DialogProps) {
  const { title, description, guidance, unread, large, list, returnsFocus, onClose, children } = props;
  const bare = large || list;
  const close = useScreenAction({ name: "close", description: `Close ${title}`, run: onClose });
  return (
    <Base.Root open onOpenChange={() => close.run()}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-scrim" />
        <Base.Viewport className="fixed inset-0 flex items-start justify-center p-3 wide:py-[7vh]">
          <Base.Popup
            finalFocus={returnsFocus}
            data-page={title}
            data-guidance={guidance}
            data-private={unread}
            onInput={noteTyping}
            className={`floating relative flex max-h-full w-full flex-col rounded-xl ${large ? "h-full max-w-3xl wide:h-170 overflow-hidden roomy:has-data-zone:max-w-6xl" : list ? "max-w-2xl overflow-hidden has-[>img]:max-w-6xl" : "max-w-md overflow-y-auto p-5"}`}
          >
            <Base.Title
              className={`wrap-anywhere font-semibold text-lg tracking-tight ${bare ? "border-b py-3.5 pr-12 pl-5" : "pr-8"}`}
            >
              {title}
            </Base.Title>
            {description && (
              <Base.Description className="wrap-anywhere mt-1 text-muted text-sm">{description}</Base.Description>
            )}
            {children}
            <div ref={offerFoot} className={`shrink-0 empty:hidden ${bare ? "border-t bg-sunken px-5" : "mt-2"}`} />
            <Base.Close
              ref={close.ref}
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
