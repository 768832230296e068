import type { ReactNode } from "react";
import { counted } from "../ui/wording.ts";
import type { Span } from "./passage.ts";

/** Nobody reads further along one line, and laying out a megabyte of it would stall the window. */
const MAX_LINE_CHARS = 2000;

export function clipLine(line: string): string {
  const over = line.length - MAX_LINE_CHARS;
  return over > 0 ? `${line.slice(0, MAX_LINE_CHARS)} … ${counted(over, "more character")}` : line;
}

export function ColouredLine({ text, spans = [] }: { text: string; spans?: Span[] }) {
  const pieces: ReactNode[] = [];
  let at = 0;
  for (const { length, color } of spans) {
    pieces.push(
      <span key={at} style={{ color }}>
        {text.slice(at, at + length)}
      </span>,
    );
    at += length;
  }
  return (
    <>
      {pieces}
      {text.slice(at)}
    </>
  );
}
