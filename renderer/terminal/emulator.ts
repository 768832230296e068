import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type IFunctionIdentifier, Terminal } from "@xterm/xterm";
import { MAX_TERMINAL_CELLS, SCROLLBACK_LINES } from "../../app/contract/terminals.ts";
import { call } from "../host/connection.ts";
import { offerTerminalQuotes } from "../references/terminal-quotes.ts";
import { keysLabel, withMod } from "../ui/keys.tsx";
import { attempt } from "../ui/toasts.tsx";
import { onThemeChange, readPalette } from "./palette.ts";
import "./terminal.css";

const FONT = { fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace', fontSize: 13, lineHeight: 1.1 };

/** xterm lets keys and frames through only between writes, and reads this much in a few milliseconds. */
const WRITE_CHARS = 16_384;

/** What programs ask a terminal. The host answers; if each window did too, the extras would land at the prompt. */
const QUESTIONS: IFunctionIdentifier[] = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];
const COLOUR_QUESTIONS = [4, 10, 11, 12];

/** xterm measures its cells once, so the font must be there first. */
export const fontLoaded = document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`).catch(() => {});

export type Emulator = ReturnType<typeof openEmulator>;

/** Draws one of the host's terminals in `screen`, and sends it what is typed, until `signal` aborts. */
export function openEmulator(id: string, screen: HTMLElement, signal: AbortSignal) {
  const links = linkHandler(screen);
  const terminal = new Terminal({
    ...FONT,
    scrollback: SCROLLBACK_LINES,
    minimumContrastRatio: 4.5,
    allowProposedApi: true,
    logLevel: "off",
    linkHandler: links,
    theme: readPalette(screen),
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  terminal.loadAddon(new WebLinksAddon(links.activate, links));
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.open(screen);
  offerTerminalQuotes(terminal, screen);
  terminal.attachCustomKeyEventHandler((event) => isForProgram(event, terminal));
  terminal.onData((text) => void attempt(call("terminals.type", { id, text })));

  for (const question of QUESTIONS) terminal.parser.registerCsiHandler(question, () => true);
  terminal.parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  for (const code of COLOUR_QUESTIONS) terminal.parser.registerOscHandler(code, (data) => data.includes("?"));

  /** Only asks: the new size comes back in its place among the output, the same for every window. */
  function fit(): void {
    const { cols = 0, rows = 0 } = fitter.proposeDimensions() ?? {};
    if (!(cols >= 2 && rows >= 2)) return;
    const size = { cols: Math.min(cols, MAX_TERMINAL_CELLS), rows: Math.min(rows, MAX_TERMINAL_CELLS) };
    const { foreground, background } = readPalette(screen);
    call("terminals.fit", { id, size, colours: { foreground, background } }).catch(() => {});
  }

  const resizes = new ResizeObserver(fit);
  resizes.observe(screen);
  screen.addEventListener("focusin", fit, { signal });
  onThemeChange(() => {
    terminal.options.theme = readPalette(screen);
    fit();
  }, signal);
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    terminal.dispose();
  });

  return {
    terminal,

    /** Shows the terminal as it is and then keeps up with it, until `stop` aborts or the connection is lost. */
    async follow(stop: AbortSignal): Promise<void> {
      fit();
      for (let whole = true; !stop.aborted; whole = false) {
        const output = await call("terminals.read", { id, whole });
        if (!output || stop.aborted) return;
        if (output.isWhole) terminal.reset();
        for (const piece of output.pieces) {
          if (stop.aborted) return;
          if (typeof piece === "string") await write(terminal, piece);
          else terminal.resize(piece.cols, piece.rows);
        }
      }
    },
  };
}

/** Resolves once xterm has read it all. */
function write(terminal: Terminal, text: string): Promise<void> {
  for (let at = 0; at < text.length; at += WRITE_CHARS) terminal.write(text.slice(at, at + WRITE_CHARS));
  return new Promise((read) => terminal.write("", read));
}

/** A link's text need not be its address, so hovering shows where it leads. xterm offers only http and https ones. */
function linkHandler(screen: HTMLElement) {
  return {
    activate(event: MouseEvent, address: string): void {
      if (withMod(event)) window.open(address, "_blank", "noopener,noreferrer");
    },
    hover: (_: MouseEvent, address: string) =>
      screen.setAttribute("title", `${keysLabel("Mod+click")} opens ${address}`),
    leave: () => screen.removeAttribute("title"),
  };
}

/** All but Parlor's own shortcut, and copy and paste where Control is also the terminal's key. */
function isForProgram(event: KeyboardEvent, terminal: Terminal): boolean {
  if (event.defaultPrevented) return false;
  if (!event.ctrlKey || !withMod(event)) return true;
  const key = event.key.toLowerCase();
  if (key === "v") return !event.shiftKey && !navigator.platform.startsWith("Win");
  if (key !== "c" || !(event.shiftKey || terminal.hasSelection())) return true;
  event.preventDefault();
  // Unlike `navigator.clipboard`, this is done before the next key, and works on a page served without TLS.
  if (event.type === "keydown" && terminal.hasSelection()) document.execCommand("copy");
  terminal.clearSelection();
  return false;
}
