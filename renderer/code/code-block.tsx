import { CopyButton } from "../ui/copy-button.tsx";
import { CodeLines } from "./code-lines.tsx";
import { ScrollBox } from "./scroll-box.tsx";

export function CodeBlock({ text, language }: { text: string; language: string }) {
  return (
    <div className="well">
      <div className="flex h-8 items-center justify-between pr-1 pl-3.5">
        <span className="truncate text-faint text-xs">{language || "text"}</span>
        <CopyButton label="Copy code" text={text} />
      </div>
      <ScrollBox label="Code" className="px-3.5 pb-3 text-xs/5">
        <pre className="w-max">
          <CodeLines text={text} language={language.toLowerCase()} />
        </pre>
      </ScrollBox>
    </div>
  );
}
