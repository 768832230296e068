import { useState } from "react";
import type { HostEvent } from "../../app/contract/events.ts";
import type { Notice } from "../../app/contract/notices.ts";
import { useHostStore } from "../host/host-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";
import { isInFront } from "./in-front.ts";

const shown = new Map<string, Promise<Notification | undefined>>();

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
    void shown.get(event.id)?.then((notification) => notification?.close());
    shown.delete(event.id);
  }
  if (event.type !== "notice" || notificationPermission() !== "granted") return;
  // Browsers on Android notify only from a service worker. The badge still shows.
  shown.set(
    event.notice.id,
    show(event.notice).catch(() => undefined),
  );
}

async function show({ id, agent, cone, title, body }: Notice): Promise<Notification | undefined> {
  if (useHostStore.getState()?.activeCone === cone && (await isInFront())) return undefined;
  // The tag makes one notification of those from several tabs.
  const notification = new Notification(title, { body, tag: id });
  notification.onclick = () => {
    window.focus();
    void openAgent(agent);
  };
  return notification;
}
