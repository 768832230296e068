import type { CallInput, CallName, CallOutput } from "./calls.ts";
import { ParlorError } from "./errors.ts";
import type { ParlorEvent } from "./events.ts";
import { type CallMessage, checkCallSize, type HostMessage } from "./protocol.ts";

export interface Client {
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>>;
  /** The transport passes on each message from the host. */
  receive(message: string): void;
  /** The transport says that the host is gone: open and later calls fail as `disconnected`. */
  disconnect(): void;
}

export interface ClientOptions {
  send(message: string): void;
  onEvent?(event: ParlorEvent): void;
  /** An event was missed, so whatever was built from events must be loaded again. */
  onGap?(): void;
}

/** The calling end of one connection, over any transport. */
export function createClient({ send, onEvent, onGap }: ClientOptions): Client {
  const open = new Map<number, { resolve(output: never): void; reject(error: Error): void }>();
  let lastId = 0;
  let lastSeq = 0;
  let connected = true;
  const lost = () => new ParlorError("disconnected", "The connection to Parlor was lost.");

  return {
    call: (call, input) =>
      new Promise((resolve, reject) => {
        if (!connected) throw lost();
        const id = ++lastId;
        const message = JSON.stringify({ id, call, input } satisfies CallMessage);
        checkCallSize(message);
        open.set(id, { resolve, reject });
        send(message);
      }),

    receive(text) {
      const message: HostMessage = JSON.parse(text);
      if ("event" in message) {
        const missed = message.seq !== lastSeq + 1;
        lastSeq = message.seq;
        return missed ? onGap?.() : onEvent?.(message.event);
      }
      const caller = open.get(message.id);
      open.delete(message.id);
      if ("error" in message) caller?.reject(new ParlorError(message.error.code, message.error.message));
      else caller?.resolve(message.output as never);
    },

    disconnect() {
      connected = false;
      for (const caller of open.values()) caller.reject(lost());
      open.clear();
    },
  };
}
