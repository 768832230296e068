import { create } from "zustand";
import { type Client, createClient } from "../../app/contract/client.ts";
import { ParlorError } from "../../app/contract/errors.ts";
import type { ParlorEvent } from "../../app/contract/events.ts";
import { dial } from "./transport.ts";

/** The first pause is too short to notice; the longest is how late a returning host may be found. */
const FIRST_PAUSE_MS = 150;
const LONGEST_PAUSE_MS = 3000;

export const useConnection = create<"connecting" | "online" | "offline">(() => "connecting");

let client: Client | undefined;

export const call: Client["call"] = (name, input) =>
  client?.call(name, input) ??
  Promise.reject(new ParlorError("disconnected", "Parlor is not connected. Try again once it is back."));

export function isDisconnected(error: unknown): boolean {
  return error instanceof ParlorError && error.code === "disconnected";
}

interface Follower {
  onEvent(event: ParlorEvent): void;
  /** Loads everything afresh: after each connect, and after a missed event. */
  reload(): Promise<void>;
}

/** Keeps one connection open for as long as the page lives. */
export function stayConnected(follower: Follower, pauseMs = FIRST_PAUSE_MS): void {
  let nextPauseMs = pauseMs;
  dial({
    onOpen(line) {
      const reload = () =>
        follower.reload().then(
          () => {
            nextPauseMs = FIRST_PAUSE_MS;
            useConnection.setState("online");
          },
          () => line.close(),
        );
      client = createClient({ send: (message) => line.send(message), onEvent: follower.onEvent, onGap: reload });
      void reload();
    },
    onMessage: (message) => client?.receive(message),
    onClose() {
      client?.disconnect();
      client = undefined;
      useConnection.setState("offline");
      setTimeout(() => stayConnected(follower, Math.min(nextPauseMs * 2, LONGEST_PAUSE_MS)), nextPauseMs);
    },
  });
}
