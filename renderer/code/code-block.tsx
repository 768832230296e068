import type { ReactNode } from "react";
import { CopyButton } from "../ui/copy-button.tsx";
import { CodeLines } from "./code-lines.tsx";
import { ScrollBox } from "./scroll-box.tsx";

interface CodeBlockProps {
  text: string;
  language: string;
  /** Beside the copy button. */
  extra?: ReactNode;
  /** In place of the code. */
  children?: ReactNode;
}

export function CodeBlock({ text, language, extra, children }: CodeBlockProps) {
  return (
    <div className="well">
      <div className="flex h-8 items-center gap-1 pr-1 pl-3.5 text-faint text-xs">
        <span className="mr-auto truncate">{language || "text"}</span>
        {extra}
        <CopyButton label="Copy code" text={text} />
      </div>
      {children || (
        <ScrollBox label="Code" className="px-3.5 pb-3 text-xs/5">
          <pre className="w-max">
            <CodeLines text={text} language={language.toLowerCase()} />
          </pre>
        </ScrollBox>
      )}
    </div>
  );
}
