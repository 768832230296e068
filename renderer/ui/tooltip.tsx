import { Tooltip as Base } from "@base-ui/react/tooltip";
import { useEffect, useState } from "react";
import { keysLabel } from "./keys.tsx";

/** A pointer that is only passing over shows nothing. */
const HOVER_MS = 600;

interface TooltipProps {
  anchor: Element;
  /** Otherwise the anchor has the keyboard's focus, and the tooltip shows at once. */
  hovered: boolean;
  label: string;
  keys?: string;
  onClose(): void;
}

export function Tooltip({ anchor, hovered, label, keys, onClose }: TooltipProps) {
  const [isDue, setIsDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsDue(true), HOVER_MS);
    return () => clearTimeout(timer);
  }, []);
  if (hovered && !isDue) return null;
  return (
    <Base.Root open disableHoverablePopup onOpenChange={onClose}>
      <Base.Portal>
        <Base.Positioner anchor={anchor} sideOffset={6} className="pointer-events-none z-20">
          <Base.Popup aria-hidden className="flex gap-2 rounded-md bg-ink px-2 py-1 text-canvas text-xs">
            {label}
            {keys && <span className="opacity-70">{keysLabel(keys)}</span>}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
