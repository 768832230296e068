import { useState } from "react";
import type { HostEvent } from "../../app/contract/events.ts";
import { isEcho } from "../../app/contract/pending.ts";
import { noticeOf } from "../../app/contract/permission-wording.ts";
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

/** In a browser, tells of a question that is not in front of the user, and takes that back once it is settled. */
export function notifyOf(event: HostEvent): void {
  if (event.type === "settled") {
    shown.get(event.id)?.close();
    shown.delete(event.id);
  }
  const host = useHostStore.getState();
  if (event.type !== "asked" || isEcho(event.pending) || !host || notificationPermission() !== "granted") return;
  const { id, agent, question } = event.pending;
  const asking = host.agents.find((one) => one.id === agent);
  const cone = asking?.scoop?.cone ?? agent;
  if (document.hasFocus() && host.activeCone === cone) return;
  const { title, body } = noticeOf(asking?.name ?? agent, question);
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
