import { ipcMain } from "electron";
import { PORT_MESSAGE } from "../../app/contract/bridge.ts";
import type { Host } from "../host.ts";
import { WINDOW_URL } from "./app-scheme.ts";

/** Joins each port that the window's preload sends to the engine. Only our own page, as the top frame, is heard. */
export function bridgeWindows(host: Host): void {
  ipcMain.on(PORT_MESSAGE, ({ sender, senderFrame, ports: [port] }) => {
    if (!port) return;
    if (senderFrame?.parent !== null || !senderFrame.url.startsWith(WINDOW_URL)) return port.close();

    const connection = host.connect((json) => port.postMessage(json));
    const hangUp = () => {
      sender.off("unresponsive", hangUp);
      port.off("close", hangUp).close();
      connection.close();
    };
    port.on("message", ({ data }) => connection.receive(String(data)));
    port.on("close", hangUp);
    // A port cannot tell how much waits in it, so this is the sign of a slow client. It reconnects when it wakes.
    sender.on("unresponsive", hangUp);
    port.start();
  });
}
