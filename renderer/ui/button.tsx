import { Tooltip } from "@base-ui/react/tooltip";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { keysLabel } from "./keys.tsx";

const LOOKS = {
  primary: "bg-accent text-on-accent shadow-rest enabled:hover:bg-accent-strong",
  plain: "border border-line-strong bg-raised shadow-rest enabled:hover:bg-sunken",
  quiet: "text-muted enabled:hover:bg-hover enabled:hover:text-ink data-popup-open:bg-hover",
  danger: "bg-danger text-on-accent shadow-rest enabled:hover:opacity-90",
  ink: "bg-ink text-canvas enabled:hover:opacity-85",
};

const SIZES = {
  regular: "h-8 rounded-md px-3 text-sm",
  small: "h-7 rounded-md px-2 text-sm",
  icon: "size-7 shrink-0 rounded-md",
  "small-icon": "size-6 shrink-0 rounded-sm *:size-3.5",
  round: "size-8 shrink-0 rounded-full",
};

interface ButtonProps extends ComponentProps<"button"> {
  look?: keyof typeof LOOKS;
  size?: keyof typeof SIZES;
}

export function Button({ look = "plain", size = "regular", className = "", ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className={`inline-flex select-none items-center justify-center gap-1.5 whitespace-nowrap font-medium transition-colors disabled:opacity-40 ${LOOKS[look]} ${SIZES[size]} ${className}`}
      {...props}
    />
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

/** Its label names it to a screen reader, and shows on hover and focus. */
export function IconButton({ icon: Icon, label, keys, ...props }: IconButtonProps) {
  return (
    <Tooltip.Root disableHoverablePopup>
      <Tooltip.Trigger render={<Button look="quiet" size="icon" aria-label={label} {...props} />}>
        <Icon />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Positioner sideOffset={6} className="pointer-events-none z-20">
          <Tooltip.Popup aria-hidden className="flex gap-2 rounded-md bg-ink px-2 py-1 text-canvas text-xs">
            {label}
            {keys && <span className="opacity-70">{keysLabel(keys)}</span>}
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
