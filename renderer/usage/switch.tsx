import { useId } from "react";
import * as z from "zod/mini";
import { useScreenAction } from "../actions/use-screen-action.ts";

interface SwitchProps<Value> {
  label: string;
  value: Value;
  choices: readonly { value: Value; label: string }[];
  onChoose(value: Value): void;
}

export function Switch<Value>({ label, value, choices, onChoose }: SwitchProps<Value>) {
  const name = useId();
  const { ref, run } = useScreenAction({
    name: label.toLowerCase(),
    description: label,
    input: z.enum(choices.map((choice) => choice.label)),
    value: choices.find((choice) => choice.value === value)?.label,
    run(chosen) {
      for (const choice of choices) if (choice.label === chosen) onChoose(choice.value);
    },
  });
  return (
    <fieldset ref={ref} aria-label={label} className="inline-flex rounded-md bg-hover p-0.5">
      {choices.map((choice) => (
        <label
          key={choice.label}
          className="relative rounded-sm px-2.5 py-0.75 font-medium text-muted text-xs has-checked:bg-raised has-checked:text-ink has-checked:shadow-rest"
        >
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            onChange={() => run(choice.label)}
            className="absolute inset-0 size-full appearance-none rounded-sm"
          />
          {choice.label}
        </label>
      ))}
    </fieldset>
  );
}
