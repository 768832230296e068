import { PAGES, type Page } from "../../app/contract/screen.ts";
import { useTheme } from "../settings/theme.ts";
import { useView } from "../shell/view-store.ts";
import { declare, declaredOnScreen, openDialogs, type ScreenValue } from "./declarations.ts";

/** What goes with every message must cost next to nothing. `read_state` has the rest. */
const MAX_VALUE_CHARS = 60;
const MAX_VALUES = 12;

const isTerminalOpen = () => document.querySelector("[data-terminal]") !== null;

const WINDOW_VALUES: (() => ScreenValue)[] = [
  () => ({ name: "theme", description: "Theme", value: useTheme.getState() }),
  () => ({ name: "rail", description: "Whether the rail is shown", value: useView.getState().railShown }),
  () => ({ name: "terminal", description: "The terminal", value: isTerminalOpen() ? "open" : undefined }),
];
for (const value of WINDOW_VALUES) declare(value, document.body);

export const currentPage = (): Page => PAGES.find((one) => one === useView.getState().overlay?.type) ?? "chat";

/** The front dialog, while a page is open. One that has just been closed no longer counts, though it is still drawn. */
export const coveringPage = () => (currentPage() === "chat" ? undefined : openDialogs().at(-1));

export function pageTitle(): string {
  return (
    openDialogs()
      .map(({ dataset }) => dataset.page)
      .join(" › ") || "Chat"
  );
}

/** The open page and its simple values, in a line. */
export function describeOpenPage(): string {
  const values = declaredOnScreen()
    .filter(({ value }) => value !== undefined && typeof value !== "object")
    .map(({ name, value }) => `${name}=${JSON.stringify(value)}`)
    .filter((pair) => pair.length <= MAX_VALUE_CHARS)
    .sort();
  return `${pageTitle()} (${values.slice(0, MAX_VALUES).join(", ")})`;
}
