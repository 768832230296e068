import { useId } from "react";

interface ChoiceListProps {
  choices: string[];
  multiple: boolean;
  chosen: string[];
  onChoose(chosen: string[]): void;
  /** Side by side, for as many as fit. */
  inline?: true;
}

/** Clicking what is chosen lets go of it, so that no answer is forced by a stray click. */
export function ChoiceList({ choices, multiple, chosen, onChoose, inline }: ChoiceListProps) {
  const name = useId();
  const without = (choice: string) => chosen.filter((other) => other !== choice);
  return (
    <div className={`clear-left flex gap-1.5 ${inline ? "flex-wrap" : "flex-col"}`}>
      {choices.map((choice) => {
        const checked = chosen.includes(choice);
        return (
          <label
            key={choice}
            className="flex min-h-9 max-w-full gap-2.5 rounded-md border border-line-strong px-2.5 py-1.75 text-sm transition-colors hover:bg-hover has-checked:border-accent has-checked:bg-accent/8"
          >
            <input
              type={multiple ? "checkbox" : "radio"}
              name={name}
              checked={checked}
              className="mt-0.75 size-3.5 shrink-0 accent-accent"
              onChange={() => onChoose(checked ? without(choice) : multiple ? [...chosen, choice] : [choice])}
              onClick={() => checked && !multiple && onChoose([])}
            />
            <span className="wrap-anywhere min-w-0">{choice}</span>
          </label>
        );
      })}
    </div>
  );
}
