import { StringDecoder } from "node:string_decoder";

/** An escape sequence still open after this many characters is taken for text, so nothing is held for ever. */
const MAX_ESCAPE_CHARS = 4096;

const CONTROL_SEQUENCE = String.raw`\[[0-?]*[ -/]*`;
const CONTROL_STRING = String.raw`[\]PX^_][^\x07\x1b\n]*`;
const ESCAPE = String.raw`\x1b(?:${CONTROL_SEQUENCE}[@-~]|${CONTROL_STRING}(?:\x07|\x1b\\)|[ -/]*[0-~])`;
const INERT = new RegExp(String.raw`${ESCAPE}|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]`, "g");
const UNFINISHED = new RegExp(String.raw`(?:\x1b(?:${CONTROL_SEQUENCE}|${CONTROL_STRING}\x1b?|[ -/]*))$`);

/** Turns what a program wrote for a terminal into plain lines, the same wherever its chunks were cut. */
export function plainText(onText: (text: string) => void) {
  const decoder = new StringDecoder();
  let held = "";
  let afterReturn = false;

  function emit(raw: string) {
    const visible = raw.replace(INERT, "");
    if (!visible) return;
    // A progress bar's carriage return becomes a line break, and CRLF one rather than two.
    const text = (afterReturn && visible.startsWith("\n") ? visible.slice(1) : visible).replace(/\r\n?/g, "\n");
    afterReturn = visible.endsWith("\r");
    if (text) onText(text);
  }

  return {
    write(bytes: Buffer): void {
      const raw = held + decoder.write(bytes);
      held = UNFINISHED.exec(raw.slice(-MAX_ESCAPE_CHARS))?.[0] ?? "";
      emit(raw.slice(0, raw.length - held.length));
    },
    end: () => emit(held + decoder.end()),
  };
}
