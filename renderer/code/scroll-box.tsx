import type { ReactNode } from "react";

/** Scrolls what does not fit. It takes the focus, so that it also scrolls by keyboard. */
export function ScrollBox({ label, className, children }: { label: string; className: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    // biome-ignore lint/a11y/useSemanticElements: it groups text, not a form's controls
    <div role="group" aria-label={label} tabIndex={0} className={`overflow-auto -outline-offset-2 ${className}`}>
      {children}
    </div>
  );
}
