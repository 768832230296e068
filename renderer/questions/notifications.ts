import { useState } from "react";
import type { HostEvent } from "../../app/contract/events.ts";
import { useHostStore } from "../host/host-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";

const shown = new Map<string, Notification>();

/** Undefined where there is nothing to ask for: the desktop app notifies from its host, and plain http cannot. */
function notificationPermission(): NotificationPermission | undefined {
  return "parlor" in window || !isSecureContext ? undefined : globalThis.Notification?.permission;
}

export function useNotificationPermission() {
  const [permission, setPermission] = useState(notificationPermission);
  return [permission, () => Notification.requestPermission().then(setPermission)] as const;
}

/** In a browser, shows the host's notices of what is not in front of the user, and takes them back when it does. */
export function notifyOf(event: HostEvent): void {
  if (event.type === "notice-withdrawn") {
    shown.get(event.id)?.close();
    shown.delete(event.id);
  }
  if (event.type !== "notice" || notificationPermission() !== "granted") return;
  const { id, agent, cone, title, body } = event.notice;
  if (document.hasFocus() && useHostStore.getState()?.activeCone === cone) return;
  try {
    // The tag makes one notification of those from several tabs.
    const notification = new Notification(title, { body, tag: id });
    notification.onclick = () => {
      window.focus();
      void openAgent(agent);
    };
    shown.set(id, notification);
  } catch {
    // Browsers on Android notify only from a service worker. The badge still shows.
  }
}
