import type { Terminal } from "@xterm/xterm";
import { isShown } from "../actions/declarations.ts";

/** Those that this window has open. */
export const terminals = new Set<Terminal>();

export function shownTerminal(root: Element): Terminal | undefined {
  return [...terminals].find(({ element }) => element && root.contains(element) && isShown(element));
}

/** The lines on screen. Wrapped ones are whole, so that the host can still recognise a key in them. */
export function readTerminal(root: Element): string {
  const terminal = shownTerminal(root);
  if (!terminal) throw new Error("The terminal is no longer on screen.");
  const buffer = terminal.buffer.active;
  let row = buffer.viewportY;
  while (row > 0 && buffer.getLine(row)?.isWrapped) row--;
  let text = "";
  for (; row < buffer.viewportY + terminal.rows || buffer.getLine(row)?.isWrapped; row++) {
    const line = buffer.getLine(row);
    text += (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "");
  }
  return text.trim();
}
