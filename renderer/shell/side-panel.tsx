import { X } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { useScreenAction, useScreenValue } from "../actions/use-screen-action.ts";
import { FilePreview } from "../preview/file-preview.tsx";
import { Snapshot } from "../references/snapshot.tsx";
import { DroppedTurns } from "../rewind/dropped-turns.tsx";
import { Review } from "../rewind/review.tsx";
import { SprinklesPanel } from "../sprinkles/sprinkles-panel.tsx";
import { IconButton } from "../ui/button.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { ResizeHandle } from "../ui/resize-handle.tsx";
import { closePanel, type Panel } from "./panel-store.ts";

/** The panel's share of the window's width, in percent. The most leaves room for the chat and the rail. */
const WIDTH = { least: 24, usual: 36, most: 50 };

function contentOf(agent: Agent, panel: Panel): [title: string, content: ReactNode] {
  switch (panel.type) {
    case "review":
      return ["Changes", <Review key={panel.entry} agent={agent} entry={panel.entry} />];
    case "sprinkles":
      return [panel.name ?? "Sprinkles", <SprinklesPanel key="sprinkles" agent={agent} name={panel.name} />];
    case "preview":
      return [
        "Preview",
        <FilePreview key={`${panel.path}:${panel.line}`} agent={agent} path={panel.path} line={panel.line} />,
      ];
    case "snapshot":
      return ["Snapshot", <Snapshot key={panel.reference.reading} reference={panel.reference} />];
    case "dropped":
      return ["Dropped turns", <DroppedTurns key={panel.notice} agent={agent} notice={panel.notice} />];
  }
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

/** Beside the chat where there is room, and otherwise in its place. */
export function SidePanel({ agent, panel }: { agent: Agent; panel: Panel }) {
  const [width, setWidth] = useRemembered("panel.width", WIDTH.usual);
  const [title, content] = contentOf(agent, panel);
  const close = useScreenAction({ name: "close panel", description: "Close the panel", run: closePanel });
  const named = useScreenValue({ name: "panel", description: "The side panel", value: title });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    // Otherwise it would also stop the agent.
    event.stopPropagation();
    closePanel();
  }

  return (
    <aside
      ref={named}
      aria-label={title}
      data-takes-escape
      onKeyDown={onKeyDown}
      className="visible relative flex shrink-0 flex-col bg-canvas roomy:border-l max-roomy:fixed max-roomy:inset-0 max-roomy:w-full!"
      style={{ width: `${width}%` }}
    >
      <div className="max-roomy:hidden">
        <ResizeHandle edge="left" label="Width of the panel" size={width} range={WIDTH} onChange={setWidth} />
      </div>
      <div data-readable className="flex h-header shrink-0 items-center justify-between border-b pr-2.5 pl-4">
        <h2
          key={JSON.stringify(panel)}
          ref={"unasked" in panel ? undefined : takeFocus}
          tabIndex={-1}
          className="truncate font-semibold outline-none"
        >
          {title}
        </h2>
        <IconButton ref={close.ref} icon={X} label="Close the panel" onClick={() => close.run()} />
      </div>
      {content}
    </aside>
  );
}
