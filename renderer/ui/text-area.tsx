import type { ComponentProps, KeyboardEvent } from "react";
import { CONTROL } from "./field.tsx";
import { submits } from "./keys.tsx";

export const GROWING_CONTROL = `${CONTROL} field-sizing-content h-auto! resize-none py-1.75`;

interface TextAreaProps extends Omit<ComponentProps<"textarea">, "onChange"> {
  label: string;
  onChange(value: string): void;
}

/** A field that grows with its text. */
export function TextArea({ label, onChange, ...props }: TextAreaProps) {
  return (
    <label className="flex flex-col gap-1.5">
      <span className="font-medium text-sm">{label}</span>
      <textarea
        className={`${GROWING_CONTROL} max-h-64 min-h-20`}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={submitOnEnter}
        {...props}
      />
    </label>
  );
}

/** As in the composer, Enter submits and Shift+Enter breaks the line. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (!submits(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
