import { EventEmitter } from "node:events";
import type { BrowserWindowConstructorOptions, WindowOpenHandlerResponse } from "electron";
import { afterReady, demand, notify } from "./rules.ts";

const windows: BrowserWindow[] = [];

class WebContents extends EventEmitter {
  /** Electron's default. */
  windowOpenHandler = (_: { url: string }): WindowOpenHandlerResponse => ({ action: "allow" });

  setWindowOpenHandler(handler: WebContents["windowOpenHandler"]): void {
    this.windowOpenHandler = handler;
  }

  setWebRTCIPHandlingPolicy(policy: string): void {
    demand(policy === "disable_non_proxied_udp", "frames must get no UDP");
  }
}

export class BrowserWindow {
  static getAllWindows = () => [...windows];
  readonly webContents = new WebContents();
  readonly #preload: string;

  constructor({ webPreferences = {}, name, windowStatePersistence }: BrowserWindowConstructorOptions) {
    afterReady("BrowserWindow");
    const { sandbox, contextIsolation, nodeIntegration, webSecurity, preload } = webPreferences;
    demand(sandbox && contextIsolation && !nodeIntegration && webSecurity !== false, "the page must be fenced in");
    demand(!webPreferences.nodeIntegrationInSubFrames, "a frame must not get the preload");
    demand(preload, "the window needs its preload");
    demand(name || !windowStatePersistence, "only a named window is remembered");
    this.#preload = preload;
    windows.push(this);
  }

  loadURL = async (url: string) => notify({ type: "load", url, preload: this.#preload });
  close = () => void windows.splice(windows.indexOf(this), 1);
  isFocused = () => false;
  isMinimized = () => false;
  show = () => notify({ type: "shown" });
}

/** The main process's end of a channel. Like Electron's, it holds messages back until it is started. */
export class MessagePortMain extends EventEmitter {
  readonly #id: number;
  readonly #started = Promise.withResolvers<void>();

  constructor(id: number) {
    super();
    this.#id = id;
  }

  start = () => this.#started.resolve();
  close = () => notify({ type: "port-closed", port: this.#id });
  postMessage = (data: unknown) => notify({ type: "port-message", port: this.#id, data });
  deliver = (data: unknown) => this.#started.promise.then(() => void this.emit("message", { data, ports: [] }));
}
