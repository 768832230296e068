import type { Server, Socket } from "node:net";

/** Returns a function that closes the server and every connection, so that no call reaches an engine that is closing. */
export function hangUpLater(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
  });
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
