import { memo } from "react";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { CodeBlock } from "../code/code-block.tsx";
import { Dip } from "../sprinkles/dip.tsx";
import { Fallback } from "../ui/fallback.tsx";
import { LongText } from "../ui/long-text.tsx";
import { type Block, isQuickToParse } from "./blocks.ts";
import { ELEMENTS, safeUrl } from "./elements.tsx";

const PLUGINS = [remarkGfm];

/** Raw HTML is shown as the text it is. While `streaming`, marks left open in the last block are closed for it. */
export function Markdown({ blocks, streaming }: { blocks: Block[]; streaming: boolean }) {
  return (
    <div className="prose">
      {blocks.map(({ start, text, language, tableHead = "" }, index) => (
        <MarkdownBlock
          key={start}
          text={tableHead + text}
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
  if (language === "dip") return <Dip html={text} />;
  if (language !== undefined) return <CodeBlock text={text} language={language} />;
  if (!isQuickToParse(text)) return <LongText text={text} />;
  return (
    // Emphasis nested thousands deep can overflow the parser's stack.
    <Fallback instead={() => <LongText text={text} />}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={ELEMENTS} urlTransform={safeUrl}>
        {open ? remend(text, { linkMode: "text-only", htmlTags: false, katex: false }) : text}
      </ReactMarkdown>
    </Fallback>
  );
});
