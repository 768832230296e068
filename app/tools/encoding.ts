/** Git's rule: a NUL this early makes a file binary. */
const SNIFF_BYTES = 8000;

const MARKED = [
  { name: "utf-8", bom: Buffer.of(0xef, 0xbb, 0xbf) },
  { name: "utf-16le", bom: Buffer.of(0xff, 0xfe) },
  { name: "utf-16be", bom: Buffer.of(0xfe, 0xff) },
] as const;

export interface Encoding {
  name: (typeof MARKED)[number]["name"];
  bom: Buffer;
}

/** What a file's byte order mark says; without one, UTF-8. */
export function encodingOf(head: Buffer): Encoding {
  return MARKED.find(({ bom }) => bom.equals(head.subarray(0, bom.length))) ?? { name: "utf-8", bom: Buffer.alloc(0) };
}

export function isBinary(head: Buffer): boolean {
  return decode(head.subarray(0, SNIFF_BYTES)).includes("\0");
}

/** Text for reading: no byte order mark, and U+FFFD for what is not valid. */
export function decode(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes).name).decode(bytes);
}

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** A file as a string of its code units, which turns back into the very same bytes even where they are not valid. */
export function codeUnits(bytes: Buffer) {
  const { name, bom } = encodingOf(bytes);
  const wide = name !== "utf-8";
  const unit = wide ? "utf16le" : "latin1";
  const end = bytes.length - (wide ? bytes.length % 2 : 0);
  const ordered = (part: Buffer) => (name === "utf-16be" ? Buffer.from(part).swap16() : part);
  return {
    units: ordered(bytes.subarray(bom.length, end)).toString(unit),
    fromText: (text: string) => (wide ? text : Buffer.from(text).toString(unit)),
    toBytes: (units: string) => ordered(Buffer.from(units, unit)),
    /** Where in the file a unit begins. */
    byteAt: (offset: number) => bom.length + offset * (wide ? 2 : 1),
  };
}
