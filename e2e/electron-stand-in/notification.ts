import { EventEmitter } from "node:events";
import type { NotificationConstructorOptions } from "electron";
import { afterReady, notify } from "./rules.ts";

export const notifications = new Set<Notification>();

export class Notification extends EventEmitter {
  static isSupported = () => true;
  readonly #options: NotificationConstructorOptions;

  constructor(options: NotificationConstructorOptions) {
    super();
    afterReady("Notification");
    this.#options = options;
  }

  show(): void {
    notifications.add(this);
    notify({ type: "notification", title: this.#options.title, body: this.#options.body });
  }

  close(): void {
    notifications.delete(this);
    notify({ type: "notification-closed" });
  }
}
