import type { KeyboardEvent, PointerEvent } from "react";

/** The panel's share of the window's height, in percent. The most leaves room for the composer. */
export const HEIGHT = { least: 15, usual: 36, most: 70 };
const KEY_STEPS: Record<string, number> = { ArrowUp: 4, ArrowDown: -4, Home: -100, End: 100 };

/** The panel's top edge, to drag or to move with the arrow keys. */
export function HeightHandle({ height, onChange }: { height: number; onChange(height: number): void }) {
  const change = (percent: number) => onChange(Math.min(HEIGHT.most, Math.max(HEIGHT.least, percent)));

  function onPointerMove({ currentTarget, pointerId, clientY }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) change(100 - (100 * clientY) / window.innerHeight);
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (KEY_STEPS[key]) change(height + KEY_STEPS[key]);
  }

  return (
    <hr
      tabIndex={0}
      aria-label="Height of the terminal"
      aria-valuenow={Math.round(height)}
      aria-valuemin={HEIGHT.least}
      aria-valuemax={HEIGHT.most}
      className="absolute inset-x-0 -top-1 z-10 h-1.5 cursor-row-resize touch-none select-none border-transparent border-y-2 bg-clip-padding outline-none transition-colors hover:bg-accent focus-visible:bg-accent active:bg-accent"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => change(HEIGHT.usual)}
      onKeyDown={onKeyDown}
    />
  );
}
