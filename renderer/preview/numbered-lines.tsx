import { useId, useMemo, useState } from "react";
import { ColouredLine, clipLine } from "../code/coloured-line.tsx";
import type { Passage } from "../code/passage.ts";
import { useColouring } from "../code/use-colouring.ts";
import { Button } from "../ui/button.tsx";
import { ShowMore } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";

const PASSAGE_LINES = 100;
/** Drawn on either side of the line that is asked for, and added by each click. */
const STEP_PASSAGES = 5;

const centre = (element: HTMLElement | null) => element?.scrollIntoView({ block: "center", inline: "start" });

/** A file's text, drawn outwards from `line`, so that its end opens as quickly as its start. */
export function NumberedLines({ text, language, line }: { text: string; language: string; line?: number }) {
  const source = useId();
  const lines = useMemo(() => text.replace(/\n$/, "").split("\n"), [text]);
  const [reach, setReach] = useState({ up: STEP_PASSAGES, down: STEP_PASSAGES });
  const count = Math.ceil(lines.length / PASSAGE_LINES);
  const middle = Math.min(count - 1, Math.floor(((line ?? 1) - 1) / PASSAGE_LINES));
  const [from, to] = [Math.max(0, middle - reach.up), Math.min(count, middle + 1 + reach.down)];

  return (
    <div className="w-max min-w-full py-2 font-mono text-xs/5">
      {from > 0 && (
        <Button
          size="small"
          className="mx-4 my-1.5 font-sans"
          onClick={() => setReach({ ...reach, up: reach.up + STEP_PASSAGES })}
        >
          Show earlier lines
        </Button>
      )}
      {Array.from({ length: to - from }, (_, offset) => from + offset).map((index) => (
        <NumberedPassage
          key={index}
          source={source}
          index={index}
          language={language}
          text={lines
            .slice(index * PASSAGE_LINES, (index + 1) * PASSAGE_LINES)
            .map(clipLine)
            .join("\n")}
          digits={`${lines.length}`.length}
          marked={line}
        />
      ))}
      {to < count && (
        <div className="px-4">
          <ShowMore
            left={counted(lines.length - to * PASSAGE_LINES, "line")}
            onClick={() => setReach({ ...reach, down: reach.down + STEP_PASSAGES })}
          />
        </div>
      )}
    </div>
  );
}

function NumberedPassage({ digits, marked, ...passage }: Passage & { digits: number; marked?: number }) {
  const colouring = useColouring(passage);
  return passage.text.split("\n").map((text, offset) => {
    const number = passage.index * PASSAGE_LINES + offset + 1;
    const isMarked = number === marked;
    return (
      <div
        key={number}
        ref={isMarked ? centre : undefined}
        aria-current={isMarked ? "location" : undefined}
        className={`whitespace-pre px-4 ${isMarked ? "bg-warning-soft" : ""}`}
      >
        <span aria-hidden className="mr-4 select-none text-faint">
          {`${number}`.padStart(digits)}
        </span>
        <ColouredLine text={text} spans={colouring?.[offset]} />
      </div>
    );
  });
}
