import type { EventEmitter } from "node:events";
import { basename } from "node:path";
import { type IPty, spawn } from "@lydell/node-pty";
import { systemClock } from "../clock.ts";
import type { TerminalColours, TerminalSize } from "../contract/terminals.ts";
import { openKeyboard } from "./keyboard.ts";
import { createReaders, MAX_LAG_CHARS } from "./readers.ts";
import { openScreen } from "./screen.ts";
import type { UserShell } from "./user-shell.ts";

/** Time for a shell to save its history and hang up on its jobs, before it is killed. */
const HANG_UP_GRACE_MS = 1_000;
/** The foreground program is looked up this long after output, so that brief commands do not flicker in the tab. */
const TITLE_DELAY_MS = 300;

export interface Launch extends UserShell {
  folder: string;
  size: TerminalSize;
}

export type Session = ReturnType<typeof openSession>;

/** One shell on one pty. `onEnd` is called once, when there is nothing left to show. */
export function openSession(
  { program, args, env, folder, size }: Launch,
  onTitle: (title: string) => void,
  onEnd: () => void,
) {
  const pty = spawn(program, args, { ...size, env, cwd: folder, name: "xterm-256color" }) as IPty &
    Pick<EventEmitter, "on">;
  const keyboard = openKeyboard(pty);
  const screen = openScreen(size, {
    onAnswer: keyboard.type,
    onPiece(piece) {
      readers.add(piece);
      regulate();
    },
  });
  const readers = createReaders(systemClock, screen.snapshot, regulate);
  const exited = Promise.withResolvers<void>();
  let isRunning = true;
  let hasPty = true;
  let wasUsed = false;
  let titleTimer: NodeJS.Timeout | undefined;
  let closed: Promise<void> | undefined;

  /** While the pty is not read, the system blocks the program's writes, so nothing piles up here. */
  function regulate(): void {
    if (screen.unparsedChars() > MAX_LAG_CHARS || readers.anyLags()) pty.pause();
    else pty.resume();
  }

  function announceTitle(): void {
    titleTimer = undefined;
    if (hasPty && process.platform !== "win32") onTitle(basename(pty.process));
  }

  async function close(): Promise<void> {
    readers.close();
    if (isRunning) {
      pty.kill();
      const force = setTimeout(() => pty.kill(process.platform === "win32" ? undefined : "SIGKILL"), HANG_UP_GRACE_MS);
      await exited.promise;
      clearTimeout(force);
    }
    clearTimeout(titleTimer);
    readers.close();
    screen.close();
    onEnd();
  }

  pty.onData((chunk) => {
    screen.write(chunk);
    regulate();
    titleTimer ??= setTimeout(announceTitle, TITLE_DELAY_MS);
  });
  pty.on("close", () => {
    hasPty = false;
    keyboard.close();
  });
  pty.onExit(({ exitCode }) => {
    isRunning = false;
    exited.resolve();
    // A shell that fails by itself, from a fault in a start-up file say, stays on screen with its last words.
    if (exitCode !== 0 && !wasUsed && !closed) screen.write(`\r\n[${program} exited with code ${exitCode}]\r\n`);
    else closed ??= close();
  });

  return {
    read: readers.read,
    leave: readers.drop,

    type(text: string): boolean {
      wasUsed = true;
      return keyboard.type(text);
    },

    fit(size: TerminalSize, colours: TerminalColours | undefined): void {
      screen.fit(size, colours);
      if (hasPty) pty.resize(size.cols, size.rows);
    },

    close: () => (closed ??= close()),
  };
}
