/** Every control character but newline and tab, unless it is the CR of a CRLF. */
const CONTROL = /(?!\r\n)[^\P{Cc}\n\t]/gu;
/** What takes no room, passes for a space or a line break, or reorders the text around it. */
const HIDDEN = /(?![ \n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const CONTROL_PICTURES = 0x2400;

/** Text that cannot drive a terminal: ESC becomes ␛, and so on. */
export function inert(text: string): string {
  return text.replace(CONTROL, (char) =>
    char < " " ? String.fromCharCode(CONTROL_PICTURES + char.charCodeAt(0)) : "\uFFFD",
  );
}

/** JSON that cannot drive a terminal and parses to the same. `JSON.stringify` escapes only the first 32 controls. */
export function inertJson(json: string): string {
  return json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

/** For what a person is asked to allow: nothing in it can hide or pass for something else. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, (char) => `‹U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);
}

/** As `revealed`, for a path or a table's cell, where a line break would hide what follows it. */
export function revealedLine(text: string): string {
  return revealed(text).replaceAll("\n", "␊").replaceAll("\t", "␉");
}
