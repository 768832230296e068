// Whatever can be asked about has `data-source`: a path for a diff, `message:<entry>`, or `terminal`.

export interface Quote {
  source: string;
  /** Absent for a whole message, which the host can read for itself. */
  read?(): string;
  /** Where a selection ends, on screen. */
  end?: { x: number; bottom: number };
}

/** For what draws its own selection, which the document knows nothing of. */
export interface Quoter {
  selection(): Pick<Quote, "read" | "end"> | undefined;
  whole(): string;
}

const quoters = new WeakMap<Element, Quoter>();

/** Returns the function to call whenever its selection changes. */
export function offerQuotes(element: HTMLElement, source: string, quoter: Quoter): () => void {
  element.dataset.source = source;
  quoters.set(element, quoter);
  return () => document.dispatchEvent(new Event("selectionchange"));
}

function sourceAround(node: Node | null): HTMLElement | undefined {
  const element = node instanceof Element ? node : node?.parentElement;
  // A zone's words are not for its cone, whose composer is behind the page.
  return element?.closest<HTMLElement>("[data-source]:not([data-zone] *)") ?? undefined;
}

export function selected(): Quote | undefined {
  const focused = sourceAround(document.activeElement);
  const quoter = focused && quoters.get(focused);
  if (quoter) {
    const own = quoter.selection();
    return own && { source: focused.dataset.source ?? "", ...own };
  }
  // Asking for the selection lays the page out, which typing must not pay for.
  if (document.activeElement?.matches("textarea, input")) return undefined;
  const selection = getSelection();
  const range = selection && !selection.isCollapsed ? endingInText(selection.getRangeAt(0)) : undefined;
  const element = range && (sourceAround(range.startContainer) ?? sourceAround(range.endContainer));
  const last = range && [...range.getClientRects()].findLast(({ width }) => width > 0);
  if (!element || !last) return undefined;
  const read = () => diffLines(element, range) || String(selection);
  return { source: element.dataset.source ?? "", read, end: { x: last.right, bottom: last.bottom } };
}

/** A triple click selects up to the very start of the next block, which is not meant. */
function endingInText(range: Range): Range {
  if (range.endOffset > 0) return range;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  texts.currentNode = range.endContainer;
  let last = texts.previousNode();
  while (last?.textContent === "\n") last = texts.previousNode();
  const trimmed = range.cloneRange();
  if (last instanceof Text && range.intersectsNode(last)) trimmed.setEnd(last, last.length);
  return trimmed;
}

/** Without a pointer it is hard to select, so the keyboard may ask about all of what has the focus. */
export function focused(): Quote | undefined {
  const element = sourceAround(document.activeElement);
  const source = element?.dataset.source;
  if (!element || !source) return undefined;
  if (source.startsWith("message:")) return { source };
  // biome-ignore lint/performance/useDomNodeTextContent: a reply's paragraphs must stay apart
  return { source, read: () => quoters.get(element)?.whole() ?? (diffLines(element) || element.innerText) };
}

/** Whole lines with their numbers and signs, without which a diff cannot be read. */
function diffLines(element: Element, range?: Range): string {
  const lines = [...element.querySelectorAll<HTMLElement>("[data-line]")];
  return lines
    .filter((line) => range?.intersectsNode(line) ?? true)
    .map((line) => `${line.dataset.line} ${line.textContent}`)
    .join("\n");
}
