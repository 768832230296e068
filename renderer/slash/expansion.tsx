import { useState } from "react";
import { StepLine } from "../steps/step-line.tsx";
import { LongText } from "../ui/long-text.tsx";

/** Under a skill's or prompt's command: what the model was given for it. */
export function Expansion({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <StepLine open={open} onToggle={() => setOpen(!open)}>
        <span className="text-xs">What the model read</span>
      </StepLine>
      {open && (
        <div className="border-line-strong border-t py-1.5 text-muted text-sm">
          <LongText text={text} />
        </div>
      )}
    </>
  );
}
