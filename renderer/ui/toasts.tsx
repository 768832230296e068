import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { create } from "zustand";
import { messageOf } from "../../app/contract/errors.ts";
import { Button } from "./button.tsx";
import { useDialogFeet } from "./dialog-feet.ts";

/** Long enough to read two sentences and reach the button. Hover and focus hold it. */
const SHOWN_MS = 10_000;

interface Toast {
  text: string;
  undo?(): void;
}

const useToast = create<{ toast: Toast | null }>(() => ({ toast: null }));
const dismiss = () => useToast.setState({ toast: null });

/** One at a time: the newest replaces the last. */
export function showToast(toast: Toast): void {
  useToast.setState({ toast });
}

/** For an action with no form to show its error in: the host's sentence becomes a toast. */
export async function attempt<Output>(action: Promise<Output>): Promise<Output | undefined> {
  try {
    return await action;
  } catch (error) {
    showToast({ text: messageOf(error) });
    return undefined;
  }
}

export function Toasts() {
  const toast = useToast((store) => store.toast);
  // Above a dialog rather than over its title, where there is room.
  const hasDialog = useDialogFeet((feet) => feet.length > 0);
  return createPortal(
    <div
      aria-live="polite"
      className={`pointer-events-none fixed inset-x-3 top-14 z-30 flex justify-center ${hasDialog ? "wide:top-2" : ""}`}
    >
      {toast && <ToastBox toast={toast} />}
    </div>,
    document.body,
  );
}

function ToastBox({ toast }: { toast: Toast }) {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [held, toast]);

  return (
    <div
      role="status"
      className="pointer-events-auto flex max-w-lg animate-appear items-center gap-2 rounded-lg bg-ink py-1.5 pr-1.5 pl-3.5 text-canvas text-sm shadow-float *:outline-canvas"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <span className="wrap-anywhere">{toast.text}</span>
      {toast.undo && (
        <Button
          look="ink"
          className="border border-current/40"
          size="small"
          onClick={() => {
            dismiss();
            toast.undo?.();
          }}
        >
          Undo
        </Button>
      )}
      <Button look="ink" size="icon" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </Button>
    </div>
  );
}
