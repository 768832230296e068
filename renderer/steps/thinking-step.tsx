import { Lightbulb } from "lucide-react";
import { useMemo } from "react";
import { unmarked } from "../../app/contract/notices.ts";
import { finishedBlocksOf, streamingBlocksOf } from "../markdown/blocks.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { type Disclosure, StepLine } from "./step-line.tsx";

/** More than one line can show. */
const GIST_CHARS = 200;

interface Thought {
  text: string;
  streaming: boolean;
}

export function ThinkingStep({ text, streaming, open, onToggle }: Thought & Disclosure) {
  const gist = unmarked(text.trimStart().slice(0, GIST_CHARS)).split("\n")[0];
  return (
    <>
      <StepLine icon={<Lightbulb className={streaming ? "animate-breathe" : ""} />} open={open} onToggle={onToggle}>
        <span>{streaming ? "Thinking" : "Thought"}</span>
        {!open && <span className="-ml-0.5 truncate text-faint">· {gist}</span>}
      </StepLine>
      {open && <ThoughtText text={text} streaming={streaming} />}
    </>
  );
}

function ThoughtText({ text, streaming }: Thought) {
  const blocks = useMemo(() => (streaming ? streamingBlocksOf(text) : finishedBlocksOf(text)), [text, streaming]);
  return (
    <div className="mt-1 mb-2 ml-1.5 border-l pl-3.75 text-muted text-sm/5.5">
      <Markdown blocks={blocks} streaming={streaming} />
    </div>
  );
}
