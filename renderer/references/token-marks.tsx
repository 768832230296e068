import { type RefObject, useLayoutEffect, useRef } from "react";
import { isReference, type Message } from "../../app/contract/enclosures.ts";
import { withTokens } from "./with-tokens.tsx";

interface TokenMarksProps {
  input: RefObject<HTMLTextAreaElement | null>;
  draft: Message;
}

/**
 * Marks the tokens that will send a snapshot. A textarea cannot style part of its text, so an invisible copy lies
 * over it. It goes after the textarea, and costs nothing in a draft without references.
 */
export function TokenMarks({ input, draft }: TokenMarksProps) {
  const tokens = draft.enclosures?.filter(isReference).map(({ token }) => token);
  return tokens?.length ? <Copy input={input} text={draft.text} tokens={tokens} /> : null;
}

function Copy({ input, text, tokens }: Pick<TokenMarksProps, "input"> & { text: string; tokens: string[] }) {
  const copy = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const field = input.current;
    if (!field) return;
    function follow() {
      if (!field || !copy.current) return;
      const { style } = copy.current;
      // The client box leaves out a scrollbar, which narrows the lines.
      style.width = `${field.getBoundingClientRect().width - (field.offsetWidth - field.clientWidth)}px`;
      style.padding = getComputedStyle(field).padding;
      style.height = `${field.clientHeight}px`;
      style.marginTop = `${-field.clientHeight}px`;
      copy.current.scrollTop = field.scrollTop;
    }
    const resizes = new ResizeObserver(follow);
    resizes.observe(field);
    field.addEventListener("scroll", follow);
    return () => {
      resizes.disconnect();
      field.removeEventListener("scroll", follow);
    };
  }, [input]);

  return (
    <div
      ref={copy}
      aria-hidden
      className="pointer-events-none absolute select-none overflow-hidden whitespace-pre-wrap break-words text-transparent"
    >
      {withTokens(
        `${text}\n`,
        (token) =>
          tokens.includes(token) && (
            <mark className="rounded-xs bg-accent/13 box-decoration-clone text-transparent ring-2 ring-accent/13">
              {token}
            </mark>
          ),
      )}
    </div>
  );
}
