import { BrowserWindow, Notification } from "electron";
import type { Notice } from "../../app/abilities.ts";

/** Returns the function that withdraws it. While that is held, so is the notification, and its click still arrives. */
export function notify({ title, body, inActiveCone, open }: Notice, showWindow: () => void): () => void {
  const inSight = inActiveCone && BrowserWindow.getAllWindows()[0]?.isFocused();
  if (inSight || !Notification.isSupported()) return () => {};
  // Linux desktops read a body as markup, links and images included.
  const notification = new Notification({
    title,
    body: process.platform === "linux" ? body.replaceAll("<", "‹") : body,
  });
  notification.on("click", () => {
    open();
    showWindow();
  });
  notification.show();
  return () => notification.close();
}
