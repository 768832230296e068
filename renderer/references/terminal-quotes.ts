import type { Terminal } from "@xterm/xterm";
import { offerQuotes } from "./quotable.ts";

/** Lets the user ask about a terminal's selection or, without one, about all that it shows. */
export function offerTerminalQuotes(terminal: Terminal, screen: HTMLElement): void {
  const onChange = offerQuotes(screen, "terminal", {
    selection() {
      const last = terminal.getSelectionPosition()?.end;
      if (!last) return undefined;
      const box = (screen.querySelector(".xterm-screen") ?? screen).getBoundingClientRect();
      const row = Math.max(0, Math.min(terminal.rows, last.y + 1 - terminal.buffer.active.viewportY));
      const end = {
        x: box.left + (box.width * last.x) / terminal.cols,
        bottom: box.top + (box.height * row) / terminal.rows,
      };
      return { end, read: () => terminal.getSelection() };
    },

    whole() {
      const { active } = terminal.buffer;
      // From the start of a wrapped line to its end, so that a key is whole when it comes to be masked.
      let [from, to] = [active.viewportY, active.viewportY + terminal.rows];
      while (from > 0 && active.getLine(from)?.isWrapped) from--;
      while (active.getLine(to)?.isWrapped) to++;
      const rows = Array.from({ length: to - from }, (_, row) => active.getLine(from + row));
      return rows
        .map((row) => `${row?.isWrapped ? "" : "\n"}${row?.translateToString(true)}`)
        .join("")
        .trim();
    },
  });
  terminal.onSelectionChange(onChange);
}
