import { join } from "node:path";
import { BrowserWindow, dialog, nativeTheme, session, shell, type WebContents } from "electron";
import { FRAMES_PATH } from "../../app/contract/sprinkles.ts";
import type { Host } from "../host.ts";
import { WINDOW_URL } from "./app-scheme.ts";

const OPENED_OUTSIDE = ["http:", "https:", "mailto:"];

/** The page's own background, shown until it paints. */
const CANVAS = { light: "#fdfaf5", dark: "#1e1815" };

/** Brings the window forward, opening it if there is none. */
export function showWindow(log: Host["log"]): void {
  const [window] = BrowserWindow.getAllWindows();
  if (window?.isMinimized()) window.restore();
  if (window) window.show();
  else openWindow(log);
}

function openWindow(log: Host["log"]): void {
  const window = new BrowserWindow({
    name: "parlor",
    windowStatePersistence: true,
    width: 1200,
    height: 800,
    minWidth: 400,
    minHeight: 400,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? CANVAS.dark : CANVAS.light,
    webPreferences: {
      preload: join(import.meta.dirname, "../preload/preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      // On Windows and Linux it would download dictionaries from a third party.
      spellcheck: process.platform === "darwin",
    },
  });
  const load = () => window.loadURL(WINDOW_URL).catch((error: unknown) => log("The window did not load.", error));
  confine(window.webContents, log);
  window.webContents.on("render-process-gone", async (_, { reason }) => {
    if (reason === "clean-exit") return;
    log(`The window's process ended: ${reason}.`);
    const message = "The window crashed. Your cones are still at work.";
    await dialog.showMessageBox(window, { type: "warning", message, buttons: ["Reload"] });
    if (!window.isDestroyed()) await load();
  });
  void load();
}

/** The window only ever shows our page. A link goes to the person's browser or mail program, or nowhere. */
function confine(contents: WebContents, log: Host["log"]): void {
  const openOutside = (url: string) => {
    if (OPENED_OUTSIDE.includes(URL.parse(url)?.protocol ?? ""))
      shell.openExternal(url).catch((error: unknown) => log("A link did not open.", error));
  };
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: "deny" };
  });
  // Where a frame wants to go is opened nowhere: the address could carry what it knows.
  contents.on("will-frame-navigate", (event) => {
    if (!event.isMainFrame && !event.url.startsWith(new URL(FRAMES_PATH, WINDOW_URL).href)) event.preventDefault();
  });
  // UDP is the one road that does not pass the resolver, which `keepChromiumOffline` closes.
  contents.setWebRTCIPHandlingPolicy("disable_non_proxied_udp");
  contents.on("will-navigate", (event) => {
    // That is the page reloading itself.
    if (event.url === WINDOW_URL) return;
    event.preventDefault();
    openOutside(event.url);
  });
}

/** All but the one that Copy buttons need. */
export function denyPermissions(): void {
  const allows = (permission: string) => permission === "clipboard-sanitized-write";
  session.defaultSession.setPermissionCheckHandler((_, permission) => allows(permission));
  session.defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(allows(permission)));
}

export async function pickFolder(from: string | undefined): Promise<string | null> {
  const [window] = BrowserWindow.getAllWindows();
  const options: Electron.OpenDialogOptions = { defaultPath: from, properties: ["openDirectory", "createDirectory"] };
  const { filePaths } = await (window ? dialog.showOpenDialog(window, options) : dialog.showOpenDialog(options));
  return filePaths[0] ?? null;
}
