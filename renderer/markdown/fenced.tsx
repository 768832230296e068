import { createContext, use, useState, useSyncExternalStore } from "react";
import { CodeBlock } from "../code/code-block.tsx";
import { ScrollBox } from "../code/scroll-box.tsx";
import { useTheme } from "../settings/theme.ts";
import { Button } from "../ui/button.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { drawDiagram, drawnBefore } from "./draw-diagram.ts";
import { FormulaView } from "./formula.tsx";

/** A wide diagram shrinks to this share of its size, and then scrolls: any smaller could not be read. */
const LEAST_SCALE = 0.65;
/** Longer than any formula, and still quick to set. */
const MAX_FORMULA_CHARS = 4000;

/** Enough for a screen reader to tell what it is. "Show code" has the rest. */
const ALT_CHARS = 300;

/** Whether the block may still grow. */
export const Unfinished = createContext(false);

/** A fenced block: code, unless it is a finished diagram or formula. */
export function Fenced({ text, language }: { text: string; language: string }) {
  const kind = use(Unfinished) ? "" : language.toLowerCase();
  if (kind === "mermaid") return <Diagram text={text} />;
  if (kind === "math" && text.length <= MAX_FORMULA_CHARS) return <FormulaView written={text} tex={text} displayed />;
  return <CodeBlock text={text} language={language} />;
}

function useDark(): boolean {
  const theme = useTheme();
  const system = useSyncExternalStore(onSystemTheme, () => systemDark.matches);
  return theme === "system" ? system : theme === "dark";
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function onSystemTheme(listener: () => void): () => void {
  systemDark.addEventListener("change", listener);
  return () => systemDark.removeEventListener("change", listener);
}

/** It is shown as an image, in which no script runs, no link works and nothing loads. */
function Diagram({ text }: { text: string }) {
  const sketch = { text, dark: useDark() };
  const { value: drawing = drawnBefore(sketch) } = useLoaded(() => drawDiagram(sketch), JSON.stringify(sketch));
  const [asCode, setAsCode] = useState(false);
  const toggle = drawing && (
    <Button look="quiet" size="small" className="h-6! font-normal text-xs!" onClick={() => setAsCode(!asCode)}>
      {asCode ? "Show diagram" : "Show code"}
    </Button>
  );
  return (
    <CodeBlock text={text} language="mermaid" extra={drawing === null ? "This diagram could not be drawn" : toggle}>
      {drawing && !asCode && (
        <ScrollBox label="Diagram" className="px-3.5 pb-3.5">
          <img
            src={drawing.address}
            alt={`Diagram: ${text.slice(0, ALT_CHARS)}`}
            width={drawing.width}
            height={drawing.height}
            style={{ minWidth: drawing.width * LEAST_SCALE }}
            className="mx-auto"
          />
        </ScrollBox>
      )}
    </CodeBlock>
  );
}
