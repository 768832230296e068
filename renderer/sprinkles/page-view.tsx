import { Candy, CircleAlert, RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { revealedLine } from "../../app/contract/visible.ts";
import { useConnection } from "../host/connection.ts";
import { IconButton } from "../ui/button.tsx";
import { type Page, runPage } from "./run-page.ts";

interface PageViewProps {
  page: Page;
  /** The page is loaded again when this changes. */
  revision: unknown;
  title: string;
  /** Says whose page it is. */
  byline: string;
  /** Without one, it fills the room that it is given. */
  height?: number;
  onHeight?(pixels: number): void;
  actions?: ReactNode;
}

/** A page always shows inside this dashed edge and below its byline, neither of which it can draw over. */
export function PageView({ page, revision, title, byline, height, onHeight, actions }: PageViewProps) {
  const holder = useRef<HTMLDivElement>(null);
  const isOnline = useConnection() === "online";
  const [reloads, setReloads] = useState(0);
  const [trouble, setTrouble] = useState<string>();
  const [stopped, setStopped] = useState<string>();

  const run = useEffectEvent((..._causes: unknown[]) => {
    setTrouble(undefined);
    setStopped(undefined);
    const listener = { onHeight: (pixels: number) => onHeight?.(pixels), onTrouble: setTrouble, onStopped: setStopped };
    return holder.current ? runPage(holder.current, page, title, listener) : undefined;
  });
  useEffect(() => (isOnline ? run(revision, reloads) : undefined), [isOnline, revision, reloads]);

  const absence = isOnline ? stopped : "It comes back when Parlor does.";
  return (
    <section
      aria-label={title}
      className="flex min-h-0 flex-auto flex-col overflow-hidden rounded-lg border border-line-strong border-dashed"
    >
      <div className="flex h-8 shrink-0 items-center gap-1.5 border-b bg-sunken pr-1 pl-3 text-faint text-xs">
        <Candy className="size-3.5" />
        <span className="min-w-0 flex-1 truncate">{byline}</span>
        {actions}
        <IconButton icon={RotateCw} size="small-icon" label="Reload" onClick={() => setReloads(reloads + 1)} />
      </div>
      {absence && (
        <p role="status" className="p-4 text-muted text-sm">
          {absence}
        </p>
      )}
      <div
        ref={holder}
        hidden={absence !== undefined}
        tabIndex={-1}
        className="min-h-0 flex-auto -outline-offset-2"
        style={{ height: height ?? 0 }}
      />
      {trouble && !absence && (
        <div role="status" className="flex shrink-0 gap-2 border-t bg-sunken px-3 py-1.5 text-muted text-xs">
          <CircleAlert className="mt-0.5 size-3.5 text-danger" />
          <p className="wrap-anywhere line-clamp-3">{revealedLine(trouble)}</p>
        </div>
      )}
    </section>
  );
}
