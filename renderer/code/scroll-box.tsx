import type { ReactNode } from "react";

interface ScrollBoxProps {
  label: string;
  className: string;
  /** What a question about its text points at. */
  source?: string;
  children: ReactNode;
}

/** Scrolls what does not fit. It takes the focus, so that it also scrolls by keyboard. */
export function ScrollBox({ label, className, source, children }: ScrollBoxProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: it groups text, not a form's controls
    <div
      role="group"
      aria-label={label}
      data-source={source}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
      tabIndex={0}
      className={`overflow-auto -outline-offset-2 ${className}`}
    >
      {children}
    </div>
  );
}
