import { useId, useState } from "react";
import { type FieldValue, type FormField, shownValue } from "../../app/contract/asking.ts";
import { rangeOf } from "../../app/contract/form-values.ts";
import { FolderDialog } from "../folders/folder-dialog.tsx";
import { Button } from "../ui/button.tsx";
import { CONTROL } from "../ui/field.tsx";
import { GROWING_CONTROL, submitOnEnter } from "../ui/text-area.tsx";
import { ChoiceList } from "./choice-list.tsx";

const YES_NO = [true, false].map(shownValue);
const HEADING = "wrap-anywhere float-left pr-2 pb-1.5 font-medium text-sm";

interface FormFieldProps {
  field: FormField;
  value: FieldValue | undefined;
  problem: string | undefined;
  /** Where browsing for a file starts. */
  folder: string;
  onChange(value: FieldValue): void;
}

export function FormFieldView({ field, value, problem, folder, onChange }: FormFieldProps) {
  const { type, label, required, multiple } = field;
  const [id, problemId] = [useId(), useId()];
  const range = rangeOf(field);
  const isRepeated = range && problem?.includes(range);
  const remarks = [!required && "optional", multiple && "any number", !isRepeated && range].filter(Boolean).join(", ");
  const heading = (
    <>
      {label} {remarks && <span className="ml-1 font-normal text-faint text-xs">{remarks}</span>}
    </>
  );
  // Beside the label, so that the card does not grow and push the focused field out of view.
  const complaint = problem && (
    <p id={problemId} role="alert" className="wrap-anywhere pb-1.5 text-danger text-xs/5">
      {problem}
    </p>
  );

  if (type === "choice" || type === "yes_no")
    return (
      <fieldset className="min-w-0" aria-describedby={problem && problemId}>
        <legend className={HEADING}>{heading}</legend>
        {complaint}
        <ChoiceList
          inline
          choices={type === "choice" ? field.choices : YES_NO}
          multiple={multiple}
          chosen={[value ?? []].flat().map(shownValue)}
          onChoose={onChange}
        />
      </fieldset>
    );

  const control = {
    id,
    required,
    autoComplete: "off",
    value: String(value ?? ""),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
    "aria-invalid": problem !== undefined,
    "aria-describedby": problem && problemId,
  };
  const look = `${type === "text" ? GROWING_CONTROL : CONTROL} clear-left block aria-invalid:border-danger`;
  return (
    <div>
      <label htmlFor={id} className={HEADING}>
        {heading}
      </label>
      {complaint}
      {type === "text" && <textarea {...control} rows={1} onKeyDown={submitOnEnter} className={`${look} max-h-64`} />}
      {type === "number" && <input {...control} inputMode="decimal" className={`${look} max-w-44 tabular-nums`} />}
      {type === "date" && (
        <input {...control} type="date" min={field.min} max={field.max} className={`${look} max-w-44`} />
      )}
      {type === "file" && (
        <div className="clear-left flex gap-2">
          <input {...control} spellCheck={false} placeholder="Path" className={look} />
          <BrowseButton label={label} from={folder} onChoose={onChange} />
        </div>
      )}
    </div>
  );
}

function BrowseButton({ label, from, onChoose }: { label: string; from: string; onChoose(path: string): void }) {
  const [browsing, setBrowsing] = useState(false);
  return (
    <>
      <Button
        aria-haspopup="dialog"
        aria-label={`Browse for ${label}`}
        className="h-9!"
        onClick={() => setBrowsing(true)}
      >
        Browse
      </Button>
      {browsing && <FolderDialog forFile from={from} onChoose={onChoose} onClose={() => setBrowsing(false)} />}
    </>
  );
}
