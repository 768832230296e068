import { type RefObject, useRef } from "react";

/**
 * Keeps the topmost row where it is while an earlier page settles in. The list itself then keeps its distance from the
 * end, which moves when rows below the view are first measured, as they are after a drag of the scrollbar.
 */
export function useAnchor(scroller: RefObject<HTMLElement | null>) {
  const anchor = useRef<{ row: Element; top: number } | null>(null);

  function drop() {
    const edge = scroller.current?.getBoundingClientRect().top ?? 0;
    const rows = [...(scroller.current?.firstElementChild?.children ?? [])];
    // A row is hidden until it is measured, and until then its place is a guess.
    const row = rows.find(
      (row) => row.checkVisibility({ visibilityProperty: true }) && row.getBoundingClientRect().bottom > edge,
    );
    anchor.current = row ? { row, top: row.getBoundingClientRect().top } : null;
  }

  return {
    drop,
    lift() {
      anchor.current = null;
    },
    onScroll() {
      if (anchor.current) drop();
    },
    onResize() {
      const held = anchor.current;
      const drift = held?.row.isConnected ? held.row.getBoundingClientRect().top - held.top : 0;
      if (drift) scroller.current?.scrollBy(0, drift);
    },
  };
}
