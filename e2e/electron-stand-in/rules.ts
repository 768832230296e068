let ready = false;

export function markReady(): void {
  ready = true;
}

/** Ends the process instead of throwing, so that the app cannot catch a broken rule and carry on. */
export function demand(condition: unknown, rule: string): asserts condition {
  if (condition) return;
  console.error(`Electron stand-in: ${rule}`);
  process.exit(70);
}

export const afterReady = (what: string) => demand(ready, `${what} can only be used once the app is ready`);
export const beforeReady = (what: string) => demand(!ready, `${what} must be called before the app is ready`);

/** Reaching for anything that the stand-in does not model fails, rather than giving `undefined`. */
export function strict<Members extends object>(name: string, members: Members): Members {
  return new Proxy(members, {
    get(target, key, receiver) {
      demand(key in target || typeof key === "symbol", `${name}.${String(key)} is not modelled`);
      return Reflect.get(target, key, receiver);
    },
  });
}

/** What the app did that a person, or the page, would notice. */
export type Notice =
  | { type: "load"; url: string; preload: string }
  | { type: "port-message"; port: number; data: unknown }
  | { type: "port-closed"; port: number }
  | { type: "opened-outside"; url: string }
  | { type: "error-box"; content: string }
  | { type: "message-box"; content: string }
  | { type: "notification"; title?: string; body?: string }
  | { type: "notification-closed" }
  | { type: "tray" }
  | { type: "shown" };

export function notify(notice: Notice): void {
  process.send?.(notice);
}
