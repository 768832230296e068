import { type ReactNode, useId } from "react";

interface TilesProps<Value> {
  label: string;
  /** For a group whose name a heading already gives. */
  hideLabel?: boolean;
  value: Value;
  choices: readonly { value: Value; content: ReactNode }[];
  onChoose(value: Value): void;
}

/** One choice out of a few, all in view. They are real radio buttons, so arrow keys move between them. */
export function Tiles<Value extends string>({ label, hideLabel, value, choices, onChoose }: TilesProps<Value>) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className={hideLabel ? "sr-only" : "mb-1.5 font-medium text-sm"}>{label}</legend>
      <div className="grid grid-cols-3 gap-2">
        {choices.map((choice) => (
          <label
            key={choice.value}
            className="relative flex min-h-9 flex-col items-center justify-center gap-1.5 p-1.5 text-center font-medium text-muted text-sm hover:text-ink has-checked:text-ink"
          >
            <input
              type="radio"
              name={name}
              checked={choice.value === value}
              onChange={() => onChoose(choice.value)}
              className="absolute inset-0 size-full appearance-none rounded-md border border-line-strong transition-colors checked:border-accent checked:bg-accent/7"
            />
            {choice.content}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
