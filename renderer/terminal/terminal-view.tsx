import { useEffect, useRef, useState } from "react";
import { useConnection } from "../host/connection.ts";
import { terminals } from "../screen/terminal.ts";
import { showToast } from "../ui/toasts.tsx";
import type { Emulator } from "./emulator.ts";

interface TerminalViewProps {
  id: string;
  shown: boolean;
  /** Takes the keyboard whenever this changes while it is shown. 0 never does. */
  focusCount: number;
  forScreenReader: boolean;
}

/** Stays mounted behind the other tabs, so that it keeps its scroll position and selection. */
export function TerminalView({ id, shown, focusCount, forScreenReader }: TerminalViewProps) {
  const screen = useRef<HTMLDivElement>(null);
  const [emulator, setEmulator] = useState<Emulator>();
  const online = useConnection() === "online";

  useEffect(() => {
    const life = new AbortController();
    import("./emulator.ts").then(
      async ({ fontLoaded, openEmulator }) => {
        await fontLoaded;
        if (screen.current && !life.signal.aborted) setEmulator(openEmulator(id, screen.current, life.signal));
      },
      () => showToast({ text: "The terminal could not be loaded. Reload the window." }),
    );
    return () => life.abort();
  }, [id]);

  useEffect(() => {
    if (!emulator || !online) return;
    let following = new AbortController();
    // A hidden page's timers are slowed, and it would slow the program with them.
    function followIfVisible() {
      following.abort();
      following = new AbortController();
      // A lost connection has its own banner, and this starts again when it is back.
      if (!document.hidden) emulator?.follow(following.signal).catch(() => {});
    }
    followIfVisible();
    document.addEventListener("visibilitychange", followIfVisible);
    return () => {
      following.abort();
      document.removeEventListener("visibilitychange", followIfVisible);
    };
  }, [emulator, online]);

  useEffect(() => {
    if (!emulator) return;
    terminals.add(emulator.terminal);
    return () => void terminals.delete(emulator.terminal);
  }, [emulator]);

  useEffect(() => {
    if (shown && focusCount > 0) emulator?.terminal.focus();
  }, [emulator, shown, focusCount]);

  useEffect(() => {
    if (emulator) emulator.terminal.options.screenReaderMode = forScreenReader;
  }, [emulator, forScreenReader]);

  return (
    <div
      ref={screen}
      className={`terminal-screen absolute inset-y-1.5 right-0 left-3.5 overflow-hidden ${shown ? "" : "invisible"}`}
    />
  );
}
