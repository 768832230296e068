import { contextBridge, ipcRenderer } from "electron";
import { type Bridge, PORT_MESSAGE } from "../app/contract/bridge.ts";

const bridge: Bridge = {
  connect() {
    const { port1, port2 } = new MessageChannel();
    ipcRenderer.postMessage(PORT_MESSAGE, null, [port1]);
    // A port cannot cross the context bridge. "/" keeps the message within the page's own origin.
    window.postMessage(PORT_MESSAGE, "/", [port2]);
  },
};

contextBridge.exposeInMainWorld("parlor", bridge);
