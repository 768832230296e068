/** What the preload script exposes as `window.parlor`. In a browser there is none, and the window uses a WebSocket. */
export interface Bridge {
  /** Asks for a new connection. Its MessagePort arrives as a window message whose data is `PORT_MESSAGE`. */
  connect(): void;
}

export const PORT_MESSAGE = "parlor:port";

/** The WebSocket's address, relative to the page. */
export const SOCKET_PATH = "socket";
