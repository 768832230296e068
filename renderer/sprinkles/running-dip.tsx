import { Code } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { CodeBlock } from "../code/code-block.tsx";
import { IconButton } from "../ui/button.tsx";
import { PageView } from "./page-view.tsx";

/** In pixels. A taller page scrolls inside its frame, so that its byline is never far away. */
const HEIGHT = { least: 40, first: 120, most: 600 };

/** So that a dip which is scrolled back into view takes its old room at once. */
const heights = new Map<string, number>();

export function RunningDip({ html, entry, author }: { html: string; entry: number; author: Agent }) {
  const key = `${entry}:${html.length}`;
  const [height, setHeight] = useState(heights.get(key) ?? HEIGHT.first);
  const [showsSource, setShowsSource] = useState(false);

  function onHeight(pixels: number) {
    const allowed = Math.min(Math.max(pixels, HEIGHT.least), HEIGHT.most);
    heights.set(key, allowed);
    setHeight(allowed);
  }

  return (
    <div className="flex flex-col gap-2">
      <PageView
        page={{ to: author.id, entry, html }}
        revision={author.id + html}
        title={`Dip by ${author.name}`}
        byline={`A page written by ${author.name}`}
        height={height}
        onHeight={onHeight}
        actions={
          <IconButton
            icon={Code}
            size="small-icon"
            label="Source"
            aria-pressed={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          />
        }
      />
      {showsSource && <CodeBlock text={html} language="html" />}
    </div>
  );
}
