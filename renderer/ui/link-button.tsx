import type { ComponentProps } from "react";

/** An action within a line of text. */
export function LinkButton({ className = "", ...button }: ComponentProps<"button">) {
  return (
    <button type="button" className={`rounded-sm font-medium text-accent hover:underline ${className}`} {...button} />
  );
}
