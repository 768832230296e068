import type { Clock } from "../clock.ts";
import type { TerminalOutput } from "../contract/terminals.ts";

/** How far a window may lag before the program is held: larger is faster, and smaller makes Ctrl-C show sooner. */
export const MAX_LAG_CHARS = 128 * 1024;
/** A window that holds the program up for this long is dropped, and gets the whole screen when it next asks. */
export const STUCK_AFTER_MS = 2_000;
/** What a change of size counts as, so that those are bounded too. */
const SIZE_CHARS = 64;

type Pieces = TerminalOutput["pieces"];

interface Reader {
  pieces: Pieces;
  chars: number;
  /** Answers its open read. */
  wake?(): void;
  /** Set while it lags. */
  cancelDrop?(): void;
}

/** The windows that show one terminal. Each asks for more when it has drawn what it has, which is the flow control. */
export function createReaders(clock: Clock, snapshot: () => Pieces, onCaughtUp: () => void) {
  const readers = new Map<number, Reader>();

  function take(reader: Reader): Pieces {
    const { pieces, cancelDrop } = reader;
    Object.assign(reader, { pieces: [], chars: 0, cancelDrop: undefined });
    cancelDrop?.();
    if (cancelDrop) onCaughtUp();
    return pieces;
  }

  function drop(window: number): void {
    const reader = readers.get(window);
    if (!reader) return;
    readers.delete(window);
    take(reader);
    reader.wake?.();
  }

  return {
    drop,
    anyLags: () => readers.values().some(({ cancelDrop }) => cancelDrop),

    add(piece: Pieces[number]): void {
      for (const [window, reader] of readers) {
        const last = reader.pieces.at(-1);
        if (typeof piece === "string" && typeof last === "string") reader.pieces.splice(-1, 1, last + piece);
        else reader.pieces.push(piece);
        reader.chars += typeof piece === "string" ? piece.length : SIZE_CHARS;
        if (reader.chars > MAX_LAG_CHARS) reader.cancelDrop ??= clock.after(STUCK_AFTER_MS, () => drop(window));
        reader.wake?.();
      }
    },

    async read(window: number, whole: boolean): Promise<TerminalOutput> {
      const reader = readers.get(window);
      if (!reader || whole) {
        drop(window);
        readers.set(window, { pieces: [], chars: 0 });
        return { isWhole: true, pieces: snapshot() };
      }
      reader.wake?.();
      if (reader.pieces.length === 0)
        await new Promise<void>((wake) => {
          reader.wake = wake;
        });
      return { isWhole: false, pieces: take(reader) };
    },

    close(): void {
      for (const window of readers.keys()) drop(window);
    },
  };
}
