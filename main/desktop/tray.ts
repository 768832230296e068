import { app, BrowserWindow, Menu, nativeImage, Tray } from "electron";
import type { Host } from "../host.ts";
import { loginItem } from "./login-item.ts";
import icon from "./tray.png?inline";

/** Shows a tray icon for as long as any lick is set up. Returns whether it is there, and so the app can do without a window. */
export function keepTray(host: Host, show: () => void): () => boolean {
  let tray: Tray | undefined;

  function menu(): Menu {
    const login = loginItem(host.home);
    function toggleLogin() {
      try {
        login.set(!login.isOn());
      } catch (error) {
        host.log("Starting at login could not be changed.", error);
      }
      tray?.setContextMenu(menu());
    }
    return Menu.buildFromTemplate([
      { label: "Open Parlor", click: show },
      { label: "Start at Login", type: "checkbox", checked: login.isOn(), click: toggleLogin },
      { type: "separator" },
      { label: "Quit Parlor", click: () => app.quit() },
    ]);
  }

  host.licks.whileConfigured((configured) => {
    // The icon is the only way back to an app without a window, so it outlasts the last lick then.
    if (configured === (tray !== undefined) || (tray && BrowserWindow.getAllWindows().length === 0)) return;
    tray?.destroy();
    tray = undefined;
    if (!configured) return;
    const image = nativeImage.createEmpty();
    image.addRepresentation({ scaleFactor: 2, dataURL: icon });
    tray = new Tray(image);
    tray.setToolTip("Parlor is waiting for licks");
    tray.setContextMenu(menu());
    // On macOS a click opens the menu.
    if (process.platform !== "darwin") tray.on("click", show);
  });
  return () => tray !== undefined;
}
