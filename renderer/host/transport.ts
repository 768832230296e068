import { type Bridge, PORT_MESSAGE, SOCKET_PATH } from "../../app/contract/bridge.ts";

declare global {
  interface Window {
    parlor?: Bridge;
  }
}

export interface Line {
  send(message: string): void;
  close(): void;
}

interface LineListener {
  onOpen(line: Line): void;
  onMessage(message: string): void;
  /** Also called when the line never opened. */
  onClose(): void;
}

/** Opens one line to the host: through the desktop's bridge if there is one, else a WebSocket. */
export function dial(listener: LineListener): void {
  if (window.parlor) dialPort(window.parlor, listener);
  else dialSocket(listener);
}

function dialPort(bridge: Bridge, { onOpen, onMessage, onClose }: LineListener): void {
  window.addEventListener("message", function take({ source, data, ports: [port] }) {
    if (source !== window || data !== PORT_MESSAGE || !port) return;
    window.removeEventListener("message", take);
    const close = () => {
      port.removeEventListener("close", close);
      port.close();
      onClose();
    };
    port.onmessage = (message) => onMessage(message.data);
    port.addEventListener("close", close);
    onOpen({ send: (message) => port.postMessage(message), close });
  });
  bridge.connect();
}

function dialSocket({ onOpen, onMessage, onClose }: LineListener): void {
  const socket = new WebSocket(SOCKET_PATH);
  socket.onopen = () => onOpen(socket);
  socket.onmessage = (message) => onMessage(message.data);
  socket.onclose = onClose;
}
