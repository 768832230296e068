import { type ComponentProps, type ReactNode, useId } from "react";

export const CONTROL =
  "h-9 w-full min-w-0 rounded-md border border-line-strong bg-canvas px-2.5 text-sm outline-none transition focus:border-muted focus:ring-3 focus:ring-selected";

interface FieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  hint?: ReactNode;
  onChange(value: string): void;
}

export function Field({ label, hint, onChange, ...props }: FieldProps) {
  const id = useId();
  const hintId = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-describedby={hint ? hintId : undefined}
        className={CONTROL}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
      {hint && (
        <p id={hintId} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
