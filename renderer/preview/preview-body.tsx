import { File, Folder } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { formatBytes } from "../../app/contract/format-bytes.ts";
import type { FolderItem, Preview } from "../../app/contract/previews.ts";
import { inert } from "../../app/contract/visible.ts";
import { folderName } from "../folders/paths.ts";
import { finishedBlocksOf } from "../markdown/blocks.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { ListButton } from "../ui/list-button.tsx";
import { ShowMore } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";
import { addressOf } from "./local-picture.tsx";
import { NumberedLines } from "./numbered-lines.tsx";
import { openPreview, PathsFrom } from "./path-link.tsx";

/** Of Markdown: parsed at first, and added by each click. */
const STEP_CHARS = 20_000;
/** Markdown would read it as a rule and a heading. */
const FRONTMATTER = /^---\n([\w-]+:.*?)\n---(?=\n|$)/s;

/** A file without an extension may be known by its name, as a Makefile is. */
const languageOf = (path: string) => folderName(path).split(".").at(-1)?.toLowerCase() ?? "";

/** Whether it can be shown both as its source and as what that draws. */
export function isDrawable(preview: Preview): boolean {
  return preview.type === "text" && ["md", "markdown", "svg"].includes(languageOf(preview.path));
}

export function Remark({ children }: { children: ReactNode }) {
  return <p className="wrap-anywhere p-4 text-muted text-sm">{children}</p>;
}

export function PreviewBody({ preview, line, asSource }: { preview: Preview; line?: number; asSource: boolean }) {
  const { path } = preview;
  switch (preview.type) {
    case "missing":
      return <Remark>There is nothing at this path now. It may have been moved, deleted or rewound.</Remark>;
    case "binary":
      return (
        <Remark>
          This is not text or a picture that Parlor can show ({formatBytes(preview.bytes)}). Copy its path to open it
          elsewhere.
        </Remark>
      );
    case "image":
      return <Picture preview={preview} />;
    case "folder":
      return <FolderItems {...preview} />;
    case "text": {
      const language = languageOf(path);
      if (preview.text === "") return <Remark>This file is empty.</Remark>;
      if (asSource || !isDrawable(preview))
        return <NumberedLines text={inert(preview.text)} language={language} line={line} />;
      if (language === "svg") return <Picture preview={preview} />;
      return (
        <PathsFrom value={preview.parent}>
          <Document text={preview.text} />
        </PathsFrom>
      );
    }
  }
}

function Picture({ preview }: { preview: Preview }) {
  return (
    <div className="p-4">
      <img src={addressOf(preview)} alt={folderName(preview.path)} className="mx-auto rounded-md border" />
    </div>
  );
}

function Document({ text }: { text: string }) {
  const blocks = useMemo(() => finishedBlocksOf(text.replace(FRONTMATTER, "````yaml\n$1\n````")), [text]);
  const [shownChars, setShownChars] = useState(STEP_CHARS);
  const shown = blocks.filter(({ start }) => start < shownChars);
  const rest = blocks[shown.length]?.start;
  return (
    <div className="p-4">
      <Markdown blocks={shown} streaming={false} />
      {rest && (
        <ShowMore
          left={counted(Math.max(1, text.length - rest), "character")}
          onClick={() => setShownChars(rest + STEP_CHARS)}
        />
      )}
    </div>
  );
}

function FolderItems({ path, items, more }: { path: string; items: FolderItem[]; more: number }) {
  if (items.length === 0) return <Remark>This folder is empty.</Remark>;
  return (
    <>
      <ul className="p-2">
        {items.map(({ name, isFolder }) => (
          <li key={name}>
            <ListButton
              icon={isFolder ? Folder : File}
              name={isFolder ? `${name}/` : name}
              onClick={() => openPreview({ path: `${path}/${name}` })}
            />
          </li>
        ))}
      </ul>
      {more > 0 && <Remark>And {counted(more, "more item")}.</Remark>}
    </>
  );
}
