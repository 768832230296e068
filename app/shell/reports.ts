/** A report is a NUL, the mark, a space, a number and a line feed. */
const MAX_NUMBER_BYTES = 12;

/**
 * Separates a launcher's reports from the output around them. They share one stream, because only so is it
 * certain that all of a command's output has arrived when its exit is reported.
 */
export function splitReports(mark: string, onOutput: (bytes: Buffer) => void, onReport: (value: number) => void) {
  const opening = Buffer.from(`\0${mark} `);
  let held: Buffer = Buffer.alloc(0);

  return (chunk: Buffer): void => {
    let bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    for (;;) {
      const start = bytes.indexOf(opening);
      const end = start < 0 ? -1 : bytes.indexOf("\n", start);
      if (end < 0) break;
      if (start > 0) onOutput(bytes.subarray(0, start));
      onReport(Number(bytes.toString("latin1", start + opening.length, end)));
      bytes = bytes.subarray(end + 1);
    }
    const last = bytes.lastIndexOf(0);
    const tail = bytes.subarray(last, last + opening.length);
    const mayOpen =
      last >= 0 &&
      bytes.length - last < opening.length + MAX_NUMBER_BYTES &&
      tail.equals(opening.subarray(0, tail.length));
    held = bytes.subarray(mayOpen ? last : bytes.length);
    if (bytes.length > held.length) onOutput(bytes.subarray(0, bytes.length - held.length));
  };
}
