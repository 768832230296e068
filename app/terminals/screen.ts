import serializeAddon from "@xterm/addon-serialize";
import unicodeAddon from "@xterm/addon-unicode11";
import headless from "@xterm/headless";
import { SCROLLBACK_LINES, type TerminalColours, type TerminalSize } from "../contract/terminals.ts";

const ESC = "\x1b";
/** An escape sequence that the next chunk will finish. */
const UNFINISHED = new RegExp(`${ESC}(\\[[0-?]*[ -/]*|[\\]P][^\x07${ESC}]*${ESC}?|[ -/]*)$`);
/** Longer than any colour, link or title. Beyond it, text goes through as it comes. */
const MAX_HELD_CHARS = 2_048;

/** Private modes that the serialiser leaves out: the cursor's visibility, and how the mouse is reported. */
const EXTRA_MODES = [25, 1006, 1016];

interface ScreenListener {
  /** In the order in which they took effect. A snapshot holds exactly the pieces announced so far. */
  onPiece(piece: string | TerminalSize): void;
  /** The answer to a program's question, such as where the cursor is. Windows give none, so there is always one. */
  onAnswer(text: string): void;
}

/** A terminal with no display. It is the truth that windows copy. */
export function openScreen(size: TerminalSize, { onPiece, onAnswer }: ScreenListener) {
  const terminal = new headless.Terminal({
    ...size,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    logLevel: "off",
  });
  const serialiser = new serializeAddon.SerializeAddon();
  terminal.loadAddon(serialiser);
  // As in the window: an emoji is two cells wide.
  terminal.loadAddon(new unicodeAddon.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.onData(onAnswer);
  const extras = trackExtras(terminal);
  let colours: TerminalColours | undefined;
  let held = "";
  let unparsedChars = 0;

  for (const [code, name] of [
    [10, "foreground"],
    [11, "background"],
  ] as const)
    terminal.parser.registerOscHandler(code, (data) => {
      const channels = data === "?" && colours?.[name].match(/\w\w/g);
      if (channels) onAnswer(`${ESC}]${code};rgb:${channels.map((hex) => hex + hex).join("/")}${ESC}\\`);
      return true;
    });

  const sizeNow = (): TerminalSize => ({ cols: terminal.cols, rows: terminal.rows });

  return {
    unparsedChars: () => unparsedChars,

    /** Pieces end between escape sequences, so a window that starts from a snapshot never sees half of one. */
    write(chunk: string): void {
      const joined = held + chunk;
      held = UNFINISHED.exec(joined.slice(-MAX_HELD_CHARS))?.[0] ?? "";
      const text = joined.slice(0, joined.length - held.length);
      if (!text) return;
      unparsedChars += text.length;
      terminal.write(text, () => {
        unparsedChars -= text.length;
        onPiece(text);
      });
    },

    fit({ cols, rows }: TerminalSize, shownIn: TerminalColours | undefined): void {
      colours = shownIn ?? colours;
      if (cols === terminal.cols && rows === terminal.rows) return;
      terminal.resize(cols, rows);
      onPiece(sizeNow());
    },

    /** Brings a reset terminal to this one's state. */
    snapshot(): [TerminalSize, string] {
      // The serialiser would carry the current colours into the first cells of the alternate screen.
      const content = serialiser.serialize().replace(`${ESC}[?1049h`, `${ESC}[0m$&`);
      return [sizeNow(), content + extras()];
    },

    close: () => terminal.dispose(),
  };
}

/** Follows what a full-screen program relies on and the serialiser forgets. Returns the text that restores it. */
function trackExtras(terminal: headless.Terminal): () => string {
  const { parser, buffer } = terminal;
  const settings = new Map<string | number, string>();
  const watch = (id: headless.IFunctionIdentifier, note: (params: number[]) => void) =>
    parser.registerCsiHandler(id, (params) => {
      note(params.flat());
      return false;
    });

  for (const final of ["h", "l"])
    watch({ prefix: "?", final }, (modes) => {
      for (const mode of modes) if (EXTRA_MODES.includes(mode)) settings.set(mode, `${ESC}[?${mode}${final}`);
    });
  watch({ intermediates: " ", final: "q" }, ([shape = 0]) => settings.set("cursor", `${ESC}[${shape} q`));
  watch({ final: "r" }, (margins) => settings.set("margins", `${ESC}[${margins.join(";")}r`));
  watch({ intermediates: "!", final: "p" }, () => settings.clear());
  parser.registerEscHandler({ final: "c" }, () => {
    settings.clear();
    return false;
  });
  terminal.onResize(() => settings.delete("margins"));
  buffer.onBufferChange(() => settings.delete("margins"));

  return () => {
    // Setting margins moves the cursor.
    const cursor = settings.has("margins") ? `${ESC}[${buffer.active.cursorY + 1};${buffer.active.cursorX + 1}H` : "";
    return [...settings.values(), cursor].join("");
  };
}
