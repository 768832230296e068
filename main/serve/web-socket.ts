import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { MAX_CALL_BYTES } from "../../app/contract/limits.ts";
import { limitBacklog } from "../../app/sockets/backlog.ts";
import type { Host } from "../host.ts";

const upgrader = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_CALL_BYTES });

/** Joins a window that the guard has admitted to the engine. */
export function joinWindow(host: Host, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  upgrader.handleUpgrade(request, socket, head, (window) => {
    const connection = host.connect(
      limitBacklog(
        (json, written) => window.send(json, written),
        () => window.terminate(),
      ),
    );
    window.on("message", (json) => connection.receive(json.toString()));
    window.on("error", (error) => host.log("A window's connection failed.", error));
    window.on("close", () => connection.close());
  });
}
