import { ChevronDown } from "lucide-react";
import { type ReactNode, useId } from "react";
import { CONTROL } from "./field.tsx";

interface ChoiceProps {
  label: string;
  usual?: string;
  value: string | undefined;
  onChoose(value: string | undefined): void;
  children: ReactNode;
}

/** A labelled list whose first option, `usual` if given, stands for no value. */
export function Choice({ label, usual, value = "", onChoose, children }: ChoiceProps) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <div className="relative">
        <select
          id={id}
          className={`${CONTROL} appearance-none truncate pr-8`}
          value={value}
          onChange={(event) => onChoose(event.target.value || undefined)}
        >
          {usual && <option value="">{usual}</option>}
          {children}
        </select>
        <ChevronDown className="pointer-events-none absolute top-2.75 right-2.5 size-3.5 text-faint" />
      </div>
    </div>
  );
}
