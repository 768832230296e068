import { memo, useId, useState } from "react";
import { ShowMore } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";
import { ColouredLine, clipLine } from "./coloured-line.tsx";
import type { Passage } from "./passage.ts";
import { useColouring } from "./use-colouring.ts";

/** While code streams, only its last passage is drawn and coloured again. */
const PASSAGE_LINES = 25;
/** Drawn at first, and added by each click. */
const STEP_LINES = 1000;

export function CodeLines({ text, language }: { text: string; language: string }) {
  const source = useId();
  const [shownLines, setShownLines] = useState(STEP_LINES);
  const lines = text.split(/\r?\n/);
  const passages = [];
  for (let at = 0; at < Math.min(lines.length, shownLines); at += PASSAGE_LINES) {
    const passage = lines
      .slice(at, at + PASSAGE_LINES)
      .map(clipLine)
      .join("\n");
    passages.push(
      <CodePassage key={at} source={source} index={at / PASSAGE_LINES} language={language} text={passage} />,
    );
  }
  return (
    <>
      <code className="block">{passages}</code>
      {lines.length > shownLines && (
        <ShowMore
          left={counted(lines.length - shownLines, "line")}
          onClick={() => setShownLines(shownLines + STEP_LINES)}
        />
      )}
    </>
  );
}

const CodePassage = memo(function CodePassage(passage: Passage) {
  const colouring = useColouring(passage);
  const lines = passage.text.split("\n");
  const size = `${Math.max(...lines.map((line) => line.length))}ch ${lines.length}lh`;
  return (
    // Out of view it is neither laid out nor painted, so a long listing costs no more a frame than a short one.
    <span className="block [content-visibility:auto]" style={{ containIntrinsicSize: size }}>
      {lines.map((line, index) => (
        <span key={index}>
          <ColouredLine text={line} spans={colouring?.[index]} />
          {"\n"}
        </span>
      ))}
    </span>
  );
});
