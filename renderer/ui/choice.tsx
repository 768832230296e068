import { type ReactNode, useId } from "react";
import { CONTROL } from "./field.tsx";

interface ChoiceProps {
  label: string;
  usual: string;
  value: string | undefined;
  onChoose(value: string | undefined): void;
  children: ReactNode;
}

/** A labelled list whose first option, `usual`, stands for no value. */
export function Choice({ label, usual, value = "", onChoose, children }: ChoiceProps) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <select id={id} className={CONTROL} value={value} onChange={(event) => onChoose(event.target.value || undefined)}>
        <option value="">{usual}</option>
        {children}
      </select>
    </div>
  );
}
