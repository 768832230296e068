/** Lines kept above the screen, by the host and by each window. A full one costs each about 10 MB. */
export const SCROLLBACK_LINES = 5_000;
/** Wider and taller than any display. */
export const MAX_TERMINAL_CELLS = 1_000;
/** The largest paste, and the most that waits for a program which is not reading. */
export const MAX_TYPED_CHARS = 1_000_000;

export interface Terminal {
  id: string;
  cone: string;
  /** The program in the foreground. */
  title: string;
}

export interface TerminalSize {
  cols: number;
  rows: number;
}

/** What a program is told when it asks whether it is on a light or a dark screen. Each is `#rrggbb`. */
export interface TerminalColours {
  foreground: string;
  background: string;
}

export interface TerminalOutput {
  /** The pieces redraw everything, starting from a reset terminal. */
  isWhole: boolean;
  /** In order: text to write, and changes of size. */
  pieces: (string | TerminalSize)[];
}
