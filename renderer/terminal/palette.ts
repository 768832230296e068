import type { ITheme } from "@xterm/xterm";
import type { TerminalColours } from "../../app/contract/terminals.ts";

const ANSI = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const NAMES = [
  ...["cursor", "cursorAccent", "selectionBackground", "selectionInactiveBackground"],
  ...["", "Hover", "Active"].map((state) => `scrollbarSlider${state}Background`),
  ...ANSI.flatMap((name) => [name.toLowerCase(), `bright${name}`]),
];

/** The colours of terminal.css as they are now. xterm takes only plain ones, not variables or `light-dark()`. */
export function readPalette(screen: HTMLElement): ITheme & TerminalColours {
  const probe = screen.appendChild(document.createElement("span"));
  function read(name: string): string {
    probe.style.color = `var(--terminal-${name})`;
    const channels = getComputedStyle(probe).color.match(/[\d.]+/g) ?? [];
    return `#${[0, 1, 2]
      .map((index) =>
        Math.round(Number(channels[index] ?? 0))
          .toString(16)
          .padStart(2, "0"),
      )
      .join("")}`;
  }
  const rest = Object.fromEntries(NAMES.map((name) => [name, read(name)]));
  const palette = { ...rest, foreground: read("foreground"), background: read("background") };
  probe.remove();
  return palette;
}

export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener, { signal });
  const chosen = new MutationObserver(listener);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => chosen.disconnect());
}
