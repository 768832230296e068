import { type ReactNode, use, useState } from "react";
import { locate } from "../../app/contract/matching.ts";
import { Button } from "./button.tsx";
import { Sought } from "./sought.ts";
import { counted } from "./wording.ts";

/** What one click adds: laid out within a frame or two, even as a single line. */
const STEP_CHARS = 20_000;

interface LongTextProps {
  text: string;
  firstChars?: number;
  /** Draws the part that is shown. */
  draw?(shown: string): ReactNode;
}

/** Plain text of any length, laid out only as far as the reader asks. */
export function LongText({ text, firstChars = STEP_CHARS, draw = String }: LongTextProps) {
  const sought = use(Sought);
  const [shownChars, setShownChars] = useState(() => firstChars + (locate(text, sought)[0]?.[1] ?? 0));
  const left = text.length - shownChars;
  return (
    <div className="wrap-anywhere whitespace-pre-wrap">
      {draw(left > 0 ? `${text.slice(0, shownChars)}…` : text)}
      {left > 0 && (
        <ShowMore left={counted(left, "character")} onClick={() => setShownChars(shownChars + STEP_CHARS)} />
      )}
    </div>
  );
}

export function ShowMore({ left, onClick }: { left: string; onClick(): void }) {
  return (
    <div className="py-1.5 font-sans">
      <Button size="small" onClick={onClick}>
        Show more <span className="font-normal text-faint">{left} left</span>
      </Button>
    </div>
  );
}
