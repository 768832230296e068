import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export interface Disclosure {
  open: boolean;
  onToggle(): void;
}

/** The quiet line that every step shares. */
export function StepLine({ icon, open, onToggle, children }: Disclosure & { icon?: ReactNode; children: ReactNode }) {
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={onToggle}
      className="group flex h-6 max-w-full items-center gap-1.5 whitespace-nowrap rounded-sm text-muted text-sm outline-offset-2 transition-colors hover:text-ink"
    >
      {icon && <span className="mr-0.5 text-faint *:size-3.5">{icon}</span>}
      {children}
      <ChevronRight
        className={`size-3.5 text-faint transition ${open ? "rotate-90" : icon ? "opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100" : ""}`}
      />
    </button>
  );
}
