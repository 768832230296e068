import { TextQuote } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { flushSync } from "react-dom";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_MESSAGE_CHARS } from "../../app/contract/limits.ts";
import { selectionToken, tokenFor, tokensIn } from "../../app/contract/references.ts";
import { COMPOSER_ID, enclose, typeDraft } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { usePanel } from "../shell/panel-store.ts";
import { Button } from "../ui/button.tsx";
import { keysLabel, withMod } from "../ui/keys.tsx";
import { attempt } from "../ui/toasts.tsx";
import { focused, type Quote, selected } from "./quotable.ts";

/** No terminal program uses it, so it can work there too. */
const KEY = "'";
/** The button's box, to keep it inside the window. */
const BUTTON_PX = { width: 200, height: 28, gap: 6 };

/** Offers "Ask about this" at the end of a selection, and on Mod+'. */
export function AskAbout({ agent }: { agent: Agent }) {
  const [quote, setQuote] = useState<Quote>();

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const asked = event.key === KEY && withMod(event) && !event.repeat ? (selected() ?? focused()) : undefined;
    if (!asked) return;
    event.preventDefault();
    void askAbout(agent, asked);
  });

  useEffect(() => {
    const life = new AbortController();
    const options = { capture: true, signal: life.signal };
    let isDragging = false;
    let shown: Quote | undefined;
    function look() {
      shown = isDragging ? undefined : selected();
      setQuote(shown);
    }
    function onPointer({ type, pointerType }: PointerEvent) {
      isDragging = type === "pointerdown" && pointerType === "mouse";
      if (!isDragging) look();
    }
    for (const type of ["pointerdown", "pointerup", "pointercancel"] as const)
      addEventListener(type, onPointer, options);
    for (const type of ["selectionchange", "focusin"]) document.addEventListener(type, look, options);
    for (const type of ["scroll", "resize"]) addEventListener(type, () => shown && look(), options);
    addEventListener("keydown", onKeyDown, options);
    return () => life.abort();
  }, []);

  if (!quote?.end) return null;
  const { width, height, gap } = BUTTON_PX;
  const left = Math.max(gap, Math.min(quote.end.x - width / 2, innerWidth - width - gap));
  const top = Math.max(gap, Math.min(quote.end.bottom + gap, innerHeight - height - gap));
  return (
    <Button
      size="small"
      className="visible fixed z-10 animate-appear shadow-float!"
      style={{ left, top }}
      aria-keyshortcuts={`Control+${KEY} Meta+${KEY}`}
      // A press would otherwise take the selection away.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => askAbout(agent, quote)}
    >
      <TextQuote className="size-3.5 text-accent" /> Ask about this
      <span aria-hidden className="pointer-coarse:hidden font-normal text-faint text-xs">
        {keysLabel(`Mod+${KEY}`)}
      </span>
    </Button>
  );
}

/** The token and the focus move at once, so that the next key never reaches the terminal. */
async function askAbout(agent: Agent, { source, read }: Quote): Promise<void> {
  const composer = document.getElementById(COMPOSER_ID);
  const text = read?.().slice(0, MAX_MESSAGE_CHARS);
  if (!(composer instanceof HTMLTextAreaElement) || text?.trim() === "") return;
  const token = text === undefined ? tokenFor(source) : unusedToken(source, composer.value);
  flushSync(() => {
    // In a narrow window the panel is in the composer's place.
    if (!composer.checkVisibility({ visibilityProperty: true })) usePanel.setState({ panel: undefined });
    typeDraft(agent, `${composer.value}${/\S$/.test(composer.value) ? " " : ""}${token} `);
  });
  composer.focus();
  composer.setSelectionRange(composer.value.length, composer.value.length);

  if (text === undefined) return enclose(agent, { kind: "reference", token });
  const quoted = await attempt(call("references.quote", { text }));
  if (quoted) enclose(agent, { kind: "reference", token, selected: quoted });
}

function unusedToken(source: string, draft: string): string {
  const used = new Set(tokensIn(draft).map(({ token }) => token));
  let nth = 1;
  while (used.has(selectionToken(source, nth))) nth++;
  return selectionToken(source, nth);
}
