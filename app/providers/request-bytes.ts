/** Enough for a short conversation; it doubles from here, so copying costs a constant for each byte. */
const FIRST_CAPACITY_BYTES = 64 * 1024;

/** An escaped backslash is matched too, so that the text after it is not taken for an escape. */
const LONE_SURROGATE_ESCAPE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** Providers refuse half a surrogate pair, which is what cutting text by length can leave. */
function wellFormedJson(value: object): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(LONE_SURROGATE_ESCAPE, (found) => (found === "\\\\" ? found : "\ufffd"));
}

/** A JSON body kept as bytes: fixed fields, one list that grows, then the fields that vary between requests. */
export class RequestBytes {
  #buffer = Buffer.allocUnsafeSlow(FIRST_CAPACITY_BYTES);
  #length = 0;
  #separator = "";
  #mark = { start: 0, end: 0 };

  constructor(fixed: { model: string }, listName: string) {
    this.#length = this.#writeAtEnd(`${wellFormedJson(fixed).slice(0, -1)},"${listName}":[`);
  }

  push(item: object): void {
    this.#length = this.#writeAtEnd(this.#separator + wellFormedJson(item));
    this.#separator = ",";
  }

  /** Adds fields to the object that the last item closes with `closing`, and blanks those added before. */
  moveMark(fields: object, closing: string): void {
    this.#buffer.fill(" ", this.#mark.start, this.#mark.end);
    const start = this.#length - closing.length;
    this.#length = start;
    this.#length = this.#writeAtEnd(`,${wellFormedJson(fields).slice(1, -1)}${closing}`);
    this.#mark = { start, end: this.#length - closing.length };
  }

  /** The whole body. It is a view, not a copy: good until the next call on this object. */
  close(varying: object): Buffer {
    const end = this.#writeAtEnd(`],${wellFormedJson({ stream: true, ...varying }).slice(1)}`);
    return this.#buffer.subarray(0, end);
  }

  #writeAtEnd(text: string): number {
    const end = this.#length + Buffer.byteLength(text);
    if (end > this.#buffer.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(end, this.#buffer.length * 2));
      this.#buffer.copy(larger, 0, 0, this.#length);
      this.#buffer = larger;
    }
    this.#buffer.write(text, this.#length);
    return end;
  }
}
