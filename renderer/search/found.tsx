import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { locate } from "../../app/contract/matching.ts";
import { Sought } from "../ui/sought.ts";

/** Rows around the match are measured as they come into view, and move it. It is held until it stays. */
const FRAMES = { still: 4, most: 90 };

interface FoundProps {
  query: string;
  /** Whether it is still to be brought into view. */
  seeking: boolean;
  onShown(): void;
  children: ReactNode;
}

/** The row that a search has led to, with the match marked and scrolled to. */
export function Found({ query, seeking, onShown, children }: FoundProps) {
  const row = useRef<HTMLDivElement>(null);
  const shown = useEffectEvent(onShown);

  useEffect(() => {
    const element = row.current;
    if (!element) return;
    const mark = () => CSS.highlights.set("found", new Highlight(...rangesIn(element, query)));
    // Code is coloured a moment later, which replaces its text nodes.
    const changes = new MutationObserver(mark);
    changes.observe(element, { childList: true, subtree: true });
    mark();
    return () => {
      changes.disconnect();
      CSS.highlights.delete("found");
    };
  }, [query]);

  useEffect(() => {
    const element = row.current;
    if (!element || !seeking) return;
    let [still, frames] = [0, 0];
    let frame = requestAnimationFrame(function settle() {
      const [match] = CSS.highlights.get("found") ?? [];
      const moved = centre(match instanceof Range ? match : element);
      still = moved || !element.checkVisibility({ visibilityProperty: true }) ? 0 : still + 1;
      if (still < FRAMES.still && ++frames < FRAMES.most) frame = requestAnimationFrame(settle);
      else shown();
    });
    return () => cancelAnimationFrame(frame);
  }, [seeking]);

  return (
    <div ref={row} aria-current="location" className="flow-root animate-found">
      <Sought value={query}>{children}</Sought>
    </div>
  );
}

function rangesIn(element: Element, query: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.textContent;
  }
  return locate(text, query).flatMap(([from, to]) => {
    const first = nodes.findLast(({ start }) => start <= from);
    const last = nodes.findLast(({ start }) => start < to);
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, from - first.start);
    range.setEnd(last.node, to - last.start);
    return range;
  });
}

/** Scrolls each box around the target, out to the conversation itself. True if any of them moved. */
function centre(target: Range | Element): boolean {
  let moved = false;
  for (
    let box = (target instanceof Range ? target.startContainer : target).parentElement;
    box;
    box = box.parentElement
  ) {
    const [inner, outer, before] = [target.getBoundingClientRect(), box.getBoundingClientRect(), box.scrollTop];
    box.scrollTop += Math.round(inner.top - outer.top - box.clientHeight * 0.4);
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - box.clientWidth / 2;
    moved ||= Math.abs(box.scrollTop - before) > 1;
    if (box.role === "log") break;
  }
  return moved;
}
