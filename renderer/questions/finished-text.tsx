import { useMemo } from "react";
import { finishedBlocksOf } from "../markdown/blocks.ts";
import { Markdown } from "../markdown/markdown.tsx";

export function FinishedText({ text }: { text: string }) {
  const blocks = useMemo(() => finishedBlocksOf(text), [text]);
  return <Markdown blocks={blocks} streaming={false} />;
}
