import { contextBridge, ipcRenderer } from "electron";
import { type Bridge, PORT_MESSAGE } from "../app/contract/bridge.ts";

/** All that a sandboxed preload has of Node's `process`. */
declare const process: { platform: string };

const bridge: Bridge = {
  platform: process.platform,
  connect() {
    const { port1, port2 } = new MessageChannel();
    ipcRenderer.postMessage(PORT_MESSAGE, null, [port1]);
    // A port cannot cross the context bridge. "/" keeps the message within the page's own origin.
    window.postMessage(PORT_MESSAGE, "/", [port2]);
  },
};

contextBridge.exposeInMainWorld("parlor", bridge);
