import { Image, Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Components } from "react-markdown";
import { ScrollBox } from "../code/scroll-box.tsx";
import { MentionView } from "../preview/path-link.tsx";
import { Fenced } from "./fenced.tsx";
import { FormulaView } from "./formula.tsx";

const OPENABLE = ["http:", "https:", "mailto:"];

export function safeUrl(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && OPENABLE.includes(parsed.protocol) ? parsed.href : undefined;
}

function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href) return children;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer"
      className="text-accent-strong underline decoration-accent/35 underline-offset-2 hover:decoration-accent"
    >
      {children}
    </a>
  );
}

export const ELEMENTS: Components = {
  a: Link,

  // Only enrich.ts makes these.
  span({ node, children }) {
    const { mention, pictured, written, tex, displayed } = node?.properties ?? {};
    if (typeof mention === "string") {
      return (
        <MentionView text={mention} alt={pictured?.toString()}>
          {children}
        </MentionView>
      );
    }
    return <FormulaView written={String(written)} tex={String(tex)} displayed={displayed === true} />;
  },

  // Never fetched: its address could carry what the model has read to a stranger's server.
  img: ({ src, alt }) => (
    <span className="inline-flex max-w-full items-center gap-1.5 rounded-md border px-2 py-0.5 align-middle text-muted text-sm">
      <Image className="size-3.5" />
      <span className="truncate in-[[role=link]]:underline in-[[role=link]]:decoration-accent/45 in-[[role=link]]:underline-offset-3">
        {alt || "Image"}
      </span>
      {src && <Link href={src}>Open at {new URL(src).host}</Link>}
    </span>
  ),

  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children[0]?.type === "text" ? code.children[0].value : "";
    const language = /^language-(.+)/.exec(String(code.properties.className))?.[1] ?? "";
    return <Fenced text={text.replace(/\n$/, "")} language={language} />;
  },

  table: ({ children }) => (
    <ScrollBox label="Table" className="rounded-lg border">
      <table>{children}</table>
    </ScrollBox>
  ),

  input({ checked }) {
    const Box = checked ? SquareCheck : Square;
    return <Box role="img" aria-label={checked ? "Done" : "To do"} className="inline -translate-y-px text-faint" />;
  },
};
