import type { LucideIcon } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { deferred } from "./deferred.tsx";

// A tooltip is only a help: one that could not be fetched must not break the window.
const Tooltip = deferred(() =>
  import("./tooltip.tsx").then(
    ({ Tooltip }) => Tooltip,
    () => () => null,
  ),
);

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

interface IconButtonProps extends Omit<ButtonProps, "onPointerEnter" | "onPointerLeave" | "onFocus"> {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

/** Its label names it to a screen reader, and shows on hover and focus. */
export function IconButton({ icon: Icon, label, keys, ...props }: IconButtonProps) {
  const [tip, setTip] = useState<{ anchor: Element; hovered: boolean }>();
  const hide = () => setTip(undefined);
  return (
    <>
      <Button
        look="quiet"
        size="icon"
        aria-label={label}
        onPointerEnter={({ currentTarget: anchor, pointerType }) =>
          pointerType !== "touch" && setTip(tip ?? { anchor, hovered: true })
        }
        onFocus={({ currentTarget: anchor }) => anchor.matches(":focus-visible") && setTip({ anchor, hovered: false })}
        onPointerLeave={hide}
        onBlurCapture={hide}
        onClickCapture={hide}
        {...props}
      >
        <Icon />
      </Button>
      {tip && <Tooltip {...tip} label={label} keys={keys} onClose={hide} />}
    </>
  );
}
