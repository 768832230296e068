import { Accessibility, ChevronDown, Plus, SquareTerminal, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { ResizeHandle } from "../ui/resize-handle.tsx";
import { attempt } from "../ui/toasts.tsx";
import { showTerminal, useTerminalShown } from "./shown.ts";
import { TerminalView } from "./terminal-view.tsx";

/** About one character's box, to start a shell at nearly the size that it will be given. */
const CELL_PX = { width: 8, height: 20 };

/** The panel's share of the window's height, in percent. The most leaves room for the composer. */
const HEIGHT = { least: 15, usual: 36, most: 70 };

/** A cone's terminals. Opened with none, it starts one; when the last ends, it closes. */
export function TerminalPanel({ cone }: { cone: string }) {
  const terminals = useHost((host) => host.terminals).filter((terminal) => terminal.cone === cone);
  const [height, setHeight] = useRemembered("terminal.height", HEIGHT.usual);
  const [forScreenReader, setForScreenReader] = useRemembered("terminal.screen-reader", false);
  const [chosen, setChosen] = useRemembered(`terminal.tab.${cone}`, "");
  const [focusCount, setFocusCount] = useState(() => Number(useTerminalShown.getState().wantsFocus));
  const body = useRef<HTMLDivElement>(null);
  const wasUsed = useRef(false);
  const current = terminals.find(({ id }) => id === chosen) ?? terminals.at(-1);
  const isEmpty = !current;
  const hide = () => showTerminal(cone, false);
  const focus = () => setFocusCount((count) => count + 1);

  function choose(id: string) {
    setChosen(id);
    focus();
  }

  async function add() {
    const { clientWidth = 0, clientHeight = 0 } = body.current ?? {};
    const cells = (px: number, cellPx: number) => Math.max(2, Math.floor(px / cellPx));
    const size = { cols: cells(clientWidth, CELL_PX.width) - 1, rows: cells(clientHeight, CELL_PX.height) };
    // xterm loads while the shell starts. The view reports a failure.
    import("./emulator.ts").catch(() => {});
    const opened = await attempt(call("terminals.open", { to: cone, size }));
    if (opened) setChosen(opened.id);
    else if (isEmpty) hide();
  }

  const onCountChange = useEffectEvent((isEmpty: boolean) => {
    if (isEmpty && !wasUsed.current) void add();
    else if (isEmpty) hide();
    wasUsed.current = true;
  });
  useEffect(() => onCountChange(isEmpty), [isEmpty]);

  useEffect(() => {
    // At once, so that keys meant for the shell reach neither the composer nor the cone while it starts.
    if (useTerminalShown.getState().wantsFocus) body.current?.focus();
    useTerminalShown.setState({ wantsFocus: false });
  }, []);

  return (
    <section
      aria-label="Terminal"
      data-terminal
      className="relative flex min-h-24 flex-col border-t bg-sunken"
      style={{ height: `${height}%` }}
    >
      <ResizeHandle edge="top" label="Height of the terminal" size={height} range={HEIGHT} onChange={setHeight} />
      <div className="flex h-9 shrink-0 items-center gap-0.5 pt-1 pr-2.5 pl-2">
        <ul aria-label="Terminals" className="flex min-w-0 gap-0.5 overflow-x-auto [scrollbar-width:none]">
          {terminals.map(({ id, title }, index) => (
            <li
              key={id}
              className={`flex shrink-0 items-center rounded-md pr-0.5 ${id === current?.id ? "bg-selected text-ink" : "text-muted hover:bg-hover"}`}
            >
              <button
                type="button"
                aria-label={`Terminal ${index + 1}: ${title}`}
                aria-current={id === current?.id}
                ref={(tab) => void (id === current?.id && tab?.parentElement?.scrollIntoView({ block: "nearest" }))}
                className="flex h-7 max-w-40 items-center gap-1.5 rounded-md pr-1 pl-1.5 text-sm -outline-offset-2"
                onClick={() => choose(id)}
              >
                <SquareTerminal className="size-3.5 text-faint" />
                <span className="truncate">{title}</span>
              </button>
              <Button
                look="quiet"
                size="small-icon"
                aria-label={`Close terminal ${index + 1}`}
                className="-outline-offset-2"
                onClick={() => attempt(call("terminals.close", { id })).then(focus)}
              >
                <X />
              </Button>
            </li>
          ))}
        </ul>
        <IconButton icon={Plus} label="New terminal" onClick={() => add().then(focus)} />
        <IconButton
          icon={Accessibility}
          label="Screen reader mode"
          aria-pressed={forScreenReader}
          className="ml-auto aria-pressed:bg-selected aria-pressed:text-ink"
          onClick={() => setForScreenReader(!forScreenReader)}
        />
        <IconButton icon={ChevronDown} label="Hide the terminal" keys="Mod+J" onClick={hide} />
      </div>
      <div ref={body} tabIndex={-1} className="relative min-h-0 flex-1 outline-none">
        {isEmpty && <p className="animate-breathe px-3.5 py-1.5 font-mono text-muted text-sm">Starting your shell…</p>}
        {terminals.map(({ id }) => (
          <TerminalView
            key={id}
            id={id}
            shown={id === current?.id}
            focusCount={focusCount}
            forScreenReader={forScreenReader}
          />
        ))}
      </div>
    </section>
  );
}
