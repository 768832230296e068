import { Menu, shell } from "electron";
import type { Home } from "../../app/home.ts";

export function buildMenu(home: Home): Menu {
  const onMac = process.platform === "darwin";
  return Menu.buildFromTemplate([
    ...(onMac ? [{ role: "appMenu" as const }] : []),
    {
      label: "&File",
      submenu: [
        { label: "Open Parlor's Home Folder", click: () => void shell.openPath(home.root) },
        { label: "Show Log", click: () => shell.showItemInFolder(home.log) },
        { type: "separator" },
        { role: onMac ? "close" : "quit" },
      ],
    },
    // Without this role, copy and paste do nothing on macOS.
    { role: "editMenu" },
    { role: "viewMenu" },
    { role: "windowMenu" },
  ]);
}
