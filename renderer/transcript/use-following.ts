import { type RefObject, useRef, useState } from "react";

/** This near the end, the view follows the stream. */
const FOLLOW_PX = 40;

/** Keeps a scroller at its end for as long as the reader leaves it there. While `away`, its end is not the chat's. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, away: boolean) {
  const [following, setFollowing] = useState(!away);
  // Resizes come between renders, and must already see the change.
  const now = useRef({ following: !away, top: 0 });

  function set(value: boolean) {
    now.current.following = value;
    setFollowing(value);
  }

  function nearEnd(view: HTMLElement) {
    return !away && view.scrollHeight - view.scrollTop - view.clientHeight <= FOLLOW_PX;
  }

  function onResize() {
    const view = scroller.current;
    if (!view) return;
    if (nearEnd(view)) set(true);
    if (now.current.following) view.scrollTop = view.scrollHeight;
    now.current.top = view.scrollTop;
  }

  return {
    following,
    onResize,
    /** Only a move upwards lets go. The end also draws away when text arrives, and that is not the reader's doing. */
    onScroll() {
      const view = scroller.current;
      if (!view) return;
      if (nearEnd(view)) set(true);
      else if (view.scrollTop < now.current.top) set(false);
      now.current.top = view.scrollTop;
    },
    follow() {
      set(true);
      onResize();
    },
    /** Holds the view still, so that a row opens downwards from where it was clicked. */
    hold: () => set(false),
  };
}
