const NEWLINE = 0x0a;

interface LineReader {
  onLine(line: string): void;
  /** Told the size of the line being read, as it grows. Once it returns false, reading ends. */
  allows?(bytes: number): boolean;
}

/** Returns a listener for a socket's data. Unlike `readline`, it splits only at "\n" and can refuse an endless line. */
export function splitLines({ onLine, allows }: LineReader): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let refused = false;
  return (chunk) => {
    for (let start = 0; start < chunk.length && !refused; ) {
      const end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end < 0 ? undefined : end);
      bytes += piece.length;
      refused = allows?.(bytes) === false;
      if (refused) return;
      pieces.push(piece);
      if (end < 0) return;
      const line = Buffer.concat(pieces).toString();
      pieces = [];
      bytes = 0;
      start = end + 1;
      onLine(line);
    }
  };
}
