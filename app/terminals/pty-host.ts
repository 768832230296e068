// The process that holds every pty. In the host itself, each command that an agent starts would inherit their
// descriptors, sandbox or not, and could type into the user's shell. It also keeps their output off the host's thread.
import { messageOf } from "../contract/errors.ts";
import type { TerminalColours, TerminalSize } from "../contract/terminals.ts";
import { type Launch, openSession, type Session } from "./session.ts";

export type PtyMethods = typeof methods;

export interface PtyRequest {
  request: number;
  method: keyof PtyMethods;
  args: unknown[];
}

export type PtyNews = { id: string; title: string } | { id: string; ended: true };
export type PtyMessage = PtyNews | { request: number; output?: unknown; error?: string };

const sessions = new Map<string, Session>();

/** Once the host is gone there is nobody to tell, and `disconnect` ends everything. */
const tell = (message: PtyMessage) => process.send?.(message, () => {});

const methods = {
  open(id: string, launch: Launch): void {
    const onEnd = () => {
      sessions.delete(id);
      tell({ id, ended: true });
    };
    sessions.set(
      id,
      openSession(launch, (title) => tell({ id, title }), onEnd),
    );
  },
  read: (id: string, window: number, whole: boolean) => sessions.get(id)?.read(window, whole),
  type: (id: string, text: string) => sessions.get(id)?.type(text),
  fit: (id: string, size: TerminalSize, colours?: TerminalColours) => sessions.get(id)?.fit(size, colours),
  close: (id: string) => sessions.get(id)?.close(),
  leave(window: number): void {
    for (const session of sessions.values()) session.leave(window);
  },
};

process.on("message", async ({ request, method, args }: PtyRequest) => {
  try {
    tell({ request, output: await Reflect.apply(methods[method], undefined, args) });
  } catch (error) {
    tell({ request, error: messageOf(error) });
  }
});

// The system closes the channel however the host ends, kill -9 included.
process.on("disconnect", async () => {
  await Promise.all(sessions.values().map((session) => session.close()));
  process.exit();
});
