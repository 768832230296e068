/** Some lines of code. Passages of one source are coloured in order, each going on from where the last ended. */
export interface Passage {
  source: string;
  index: number;
  /** A language's name or file extension, in lower case. */
  language: string;
  text: string;
}

export interface Span {
  length: number;
  color?: string;
}

/** Each line's spans. They hold no text, so a colouring that lags behind a stream never shows stale text. */
export type Colouring = Span[][];
