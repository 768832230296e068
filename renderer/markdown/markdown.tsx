import { memo } from "react";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Dip } from "../sprinkles/dip.tsx";
import { Fallback } from "../ui/fallback.tsx";
import { LongText } from "../ui/long-text.tsx";
import type { Block } from "./blocks.ts";
import { ELEMENTS, safeUrl } from "./elements.tsx";
import { enrich } from "./enrich.ts";
import { Fenced, Unfinished } from "./fenced.tsx";
import { FOOTNOTES } from "./footnotes.ts";
import { withoutMaths } from "./maths.ts";
import { isQuickToParse } from "./quick-to-parse.ts";

const PLUGINS = [remarkGfm];

/** Raw HTML but `<br>` is shown as text. While `streaming`, marks left open in the last block are closed for it. */
export function Markdown({ blocks, streaming }: { blocks: Block[]; streaming: boolean }) {
  return (
    <div className="prose">
      {blocks.map(({ start, text, language, lead = "" }, index) => (
        <MarkdownBlock
          key={start}
          text={lead + text}
          language={language}
          open={streaming && index === blocks.length - 1}
        />
      ))}
    </div>
  );
}

const MarkdownBlock = memo(function MarkdownBlock({
  text,
  language,
  open,
}: {
  text: string;
  language?: string;
  open: boolean;
}) {
  if (language?.toLowerCase() === "dip") return <Dip html={text} />;
  return (
    <Unfinished value={open}>
      {language === undefined ? <Prose text={text} open={open} /> : <Fenced text={text} language={language} />}
    </Unfinished>
  );
});

function Prose({ text: written, open }: { text: string; open: boolean }) {
  if (!isQuickToParse(written, open)) return <LongText text={written} />;
  const { text, formulas } = withoutMaths(written);
  return (
    // Emphasis nested hundreds deep can overflow the parser's stack.
    <Fallback instead={() => <LongText text={written} />}>
      <ReactMarkdown
        remarkPlugins={PLUGINS}
        // A path that is still being written would be looked up at every delta.
        rehypePlugins={[[enrich, { formulas, linksPaths: !open }]]}
        remarkRehypeOptions={FOOTNOTES}
        components={ELEMENTS}
        urlTransform={safeUrl}
      >
        {open ? remend(text, { linkMode: "text-only", htmlTags: false, katex: false }) : text}
      </ReactMarkdown>
    </Fallback>
  );
}
