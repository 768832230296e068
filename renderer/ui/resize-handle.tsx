import type { KeyboardEvent, PointerEvent } from "react";

const EDGES = {
  top: {
    orientation: "horizontal",
    keySteps: { ArrowUp: 4, ArrowDown: -4 },
    shareAt: ({ clientY }: PointerEvent) => clientY / window.innerHeight,
    look: "inset-x-0 -top-1 h-1.5 cursor-row-resize border-y-2",
  },
  left: {
    orientation: "vertical",
    keySteps: { ArrowLeft: 4, ArrowRight: -4 },
    shareAt: ({ clientX }: PointerEvent) => clientX / window.innerWidth,
    look: "inset-y-0 -left-1 h-auto w-1.5 cursor-col-resize border-x-2",
  },
} as const;

interface ResizeHandleProps {
  edge: keyof typeof EDGES;
  label: string;
  /** Sizes are the panel's share of the window, in percent. */
  size: number;
  range: { least: number; usual: number; most: number };
  onChange(size: number): void;
}

/** A panel's inner edge, to drag or to move with the arrow keys. */
export function ResizeHandle({ edge, label, size, range, onChange }: ResizeHandleProps) {
  const { orientation, keySteps, shareAt, look } = EDGES[edge];
  const change = (percent: number) => onChange(Math.min(range.most, Math.max(range.least, percent)));

  function onPointerMove(event: PointerEvent) {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) change(100 - 100 * shareAt(event));
  }

  function onKeyDown({ key }: KeyboardEvent) {
    const steps: Record<string, number> = { ...keySteps, Home: -100, End: 100 };
    if (steps[key]) change(size + steps[key]);
  }

  return (
    <hr
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(size)}
      aria-valuemin={range.least}
      aria-valuemax={range.most}
      className={`absolute z-10 touch-none select-none border-transparent bg-clip-padding outline-none transition-colors hover:bg-accent focus-visible:bg-accent active:bg-accent ${look}`}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => change(range.usual)}
      onKeyDown={onKeyDown}
    />
  );
}
