import { type KeyboardEvent, type RefObject, useEffect, useId, useRef, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { REFERENCE_SOURCES } from "../references/sources.ts";
import { builtInSource, installedSource } from "../slash/sources.ts";
import { belongsToIme, withMod } from "../ui/keys.tsx";
import type { CompletionSource } from "./completion.ts";
import { type Offer, useOffers } from "./use-offers.ts";

const SOURCES: CompletionSource[] = [builtInSource, installedSource, ...REFERENCE_SOURCES];

interface CompletionsOptions {
  agent: Agent;
  input: RefObject<HTMLTextAreaElement | null>;
  text: string;
  send(): void;
}

/**
 * The menu above the composer. Only typing opens it, so text that comes back from history or a restart leaves the
 * arrow keys alone. Focus never leaves the textarea.
 */
export function useCompletions({ agent, input, text, send }: CompletionsOptions) {
  const id = useId();
  const { offers, ask, whenFresh } = useOffers(agent);
  const [typed, setTyped] = useState<{ text: string; caret: number } | null>(null);
  const [picked, setPicked] = useState<string | null>(null);
  /** Where the span began that Esc closed. It stays closed while that span is typed on. */
  const dismissedAt = useRef<number | null>(null);

  const shown = typed?.text === text ? offers : [];
  const active = shown.find((offer) => offer.id === picked) ?? shown[0];
  const optionId = (offer: Offer) => `${id}-${shown.indexOf(offer)}`;

  function close() {
    setTyped(null);
    ask([]);
  }

  function onInput() {
    if (!input.current) return;
    const { value, selectionEnd: caret } = input.current;
    const spans = SOURCES.flatMap((source) => {
      const span = source.find(value, caret);
      return span ? [{ source, ...span }] : [];
    });
    if (spans[0]?.start !== dismissedAt.current) dismissedAt.current = null;
    if (spans.length === 0 || dismissedAt.current !== null) return close();
    setTyped({ text: value, caret });
    setPicked(null);
    ask(spans);
  }

  function onSelect() {
    const field = input.current;
    if (typed && field?.value === typed.text && field.selectionStart !== typed.caret) close();
  }

  function choose(offer: Offer, maySend: boolean) {
    const field = input.current;
    const span = field && offer.source.find(field.value, field.selectionEnd);
    if (!span) return;
    offer.onChosen?.();
    field.setSelectionRange(span.start, span.end);
    // Unlike setting the value, this keeps the browser's undo.
    document.execCommand("insertText", false, offer.text);
    if (maySend && offer.sends) send();
  }

  /** Whether the key was the menu's. */
  function takesKey(event: KeyboardEvent): boolean {
    if (!active || event.shiftKey || withMod(event) || belongsToIme(event.nativeEvent)) return false;
    const { key } = event;
    if (key === "ArrowDown" || key === "ArrowUp") {
      const next = (shown.indexOf(active) + (key === "ArrowDown" ? 1 : -1)) % shown.length;
      setPicked(shown.at(next)?.id ?? null);
    } else if (key === "Enter" || key === "Tab") {
      const isEnter = key === "Enter";
      whenFresh(active, active.id === picked, (offer) => (offer ? choose(offer, isEnter) : isEnter && send()));
    } else if (key === "Escape") {
      dismissedAt.current = (typed && active.source.find(typed.text, typed.caret)?.start) ?? null;
      close();
    } else return false;
    event.preventDefault();
    return true;
  }

  const activeId = active && optionId(active);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  const menu = active && (
    <div
      id={id}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
      data-open
      onMouseDown={(event) => event.preventDefault()}
      className="floating absolute inset-x-0 bottom-full z-10 mb-1.5 max-h-[min(21rem,45vh)] scroll-pt-8 scroll-pb-1 overflow-y-auto p-1"
    >
      {[...Map.groupBy(shown, (offer) => offer.group)].map(([title, group]) => (
        // biome-ignore lint/a11y/useSemanticElements: a fieldset is not allowed in a listbox
        <div key={title} role="group" aria-label={title}>
          <p aria-hidden className="px-2 py-1 font-medium text-faint text-xs">
            {title}
          </p>
          {group.map((offer) => (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the textarea has the keys
            <div
              key={offer.id}
              id={optionId(offer)}
              role="option"
              aria-selected={offer === active}
              data-selected={offer === active}
              onMouseMove={() => setPicked(offer.id)}
              onClick={() => choose(offer, true)}
              className="choice"
            >
              {offer.icon && <offer.icon className="size-3.5 text-faint" />}
              <span className="max-w-[85%] shrink-0 truncate">{offer.label}</span>
              <span className="truncate text-faint text-xs">{offer.detail}</span>
            </div>
          ))}
        </div>
      ))}
    </div>
  );

  const inputProps = {
    "aria-autocomplete": "list",
    "aria-controls": active && id,
    "aria-activedescendant": activeId,
    onInput,
    onSelect,
    onBlur: close,
  } as const;
  return { menu, inputProps, takesKey };
}
