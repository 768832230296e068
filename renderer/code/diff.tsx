import { useId, useMemo, useState } from "react";
import { ShowMore } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";
import { ColouredLine, clipLine } from "./coloured-line.tsx";
import { type DiffLine, readPatch } from "./patch.ts";
import { ScrollBox } from "./scroll-box.tsx";
import { useColouring } from "./use-colouring.ts";

/** Drawn at first, and added by each click. */
const STEP_LINES = 300;

const LOOKS = {
  "+": { Tag: "ins", row: "bg-success-soft", sign: "+", signLook: "text-success" },
  "-": { Tag: "del", row: "bg-danger-soft", sign: "−", signLook: "text-danger" },
  " ": { Tag: "span", row: "", sign: "", signLook: "" },
} as const;

/** `unclipped` shows long lines to their end, for a change that is still to be allowed. */
export function Diff({ path, patch, unclipped }: { path: string; patch: string; unclipped?: true }) {
  const hunks = useMemo(() => readPatch(patch), [patch]);
  const [shownLines, setShownLines] = useState(STEP_LINES);
  const language =
    path
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? "";
  const last = hunks.at(-1)?.at(-1);
  const digits = Math.max(2, String(Math.max(last?.before ?? 0, last?.after ?? 0)).length);

  const shown = [];
  let lines = 0;
  for (const hunk of hunks) {
    if (lines < shownLines)
      shown.push(
        <Hunk
          key={lines}
          lines={hunk.slice(0, shownLines - lines)}
          language={language}
          digits={digits}
          unclipped={unclipped}
        />,
      );
    lines += hunk.length;
  }

  return (
    <ScrollBox label={`Changes to ${path}`} source={path} className="max-h-96 font-mono text-xs/5">
      <div className="divide-y divide-dashed divide-line-strong">{shown}</div>
      {lines > shownLines && (
        <div className="px-3">
          <ShowMore left={counted(lines - shownLines, "line")} onClick={() => setShownLines(shownLines + STEP_LINES)} />
        </div>
      )}
    </ScrollBox>
  );
}

interface HunkProps {
  lines: DiffLine[];
  language: string;
  digits: number;
  unclipped?: true;
}

function Hunk({ lines, language, digits, unclipped }: HunkProps) {
  const colouring = useColouring({
    source: useId(),
    index: 0,
    language,
    text: lines.map((line) => clipLine(line.text)).join("\n"),
  });
  const gutter = (number: number | null) => String(number ?? "").padStart(digits);
  return (
    <div className="py-1.5">
      {lines.map((line, index) => {
        const { Tag, row, sign, signLook } = LOOKS[line.sign];
        return (
          <div key={`${line.before} ${line.after}`} className={`flex px-3 ${row}`}>
            <span className="select-none whitespace-pre text-faint">
              {gutter(line.before)} {gutter(line.after)}
            </span>
            <span className={`w-6 shrink-0 select-none text-center ${signLook}`}>{sign}</span>
            <Tag
              data-line={`${line.after ?? line.before} ${line.sign}`}
              className="wrap-anywhere whitespace-pre-wrap no-underline"
            >
              <ColouredLine text={unclipped ? line.text : clipLine(line.text)} spans={colouring?.[index]} />
            </Tag>
          </div>
        );
      })}
    </div>
  );
}
