import { CircleAlert, CircleCheck, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ComponentProps } from "react";
import { TONES } from "./tones.ts";

const ICONS = { good: CircleCheck, warn: TriangleAlert, error: CircleAlert };

interface CalloutProps extends ComponentProps<"p"> {
  tone: keyof typeof ICONS;
  icon?: LucideIcon;
}

/** A sentence or two that must not be overlooked. */
export function Callout({ tone, icon: Icon = ICONS[tone], children, ...props }: CalloutProps) {
  return (
    <p className={`wrap-anywhere flex scroll-mb-16 gap-2 rounded-md px-2.5 py-2 text-sm ${TONES[tone]}`} {...props}>
      <Icon className="mt-0.5" />
      <span>{children}</span>
    </p>
  );
}
