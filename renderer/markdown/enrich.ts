import type { Element, ElementContent, Root, RootContent } from "hast";
import { MENTIONS, readMention } from "../preview/mentions.ts";
import { type Formula, STAND_IN } from "./maths.ts";

/** A `span` that elements.tsx draws as a formula or a path. Markdown itself makes none. */
const marked = (properties: Element["properties"], children: ElementContent[] = []): Element => ({
  type: "element",
  tagName: "span",
  properties,
  children,
});

const textNode = (value: string): ElementContent => ({ type: "text", value });

/** Replaces each match that `nodeOf` has a node for. */
function splice(text: string, pattern: RegExp, nodeOf: (match: RegExpExecArray) => ElementContent | undefined) {
  const nodes: ElementContent[] = [];
  let at = 0;
  for (const match of text.matchAll(pattern)) {
    const node = nodeOf(match);
    if (!node) continue;
    nodes.push(textNode(text.slice(at, match.index)), node);
    at = match.index + match[0].length;
  }
  return [...nodes, textNode(text.slice(at))];
}

/** A rehype plugin. It puts the formulas back, and if `linksPaths`, marks whatever may be a path. */
export function enrich({ formulas, linksPaths }: { formulas: Formula[]; linksPaths: boolean }) {
  const asWritten = (text: string) => text.replace(STAND_IN, (found, index) => formulas[index]?.written ?? found);
  const asMention = (text: string, node: ElementContent) =>
    readMention(text) ? marked({ mention: text }, [node]) : undefined;

  function enriched(node: RootContent, within: "text" | "link" | "code"): RootContent[] {
    const mayLink = linksPaths && within === "text";
    if (node.type === "text" && within !== "code") {
      return splice(
        node.value,
        STAND_IN,
        ([, index]) => formulas[Number(index)] && marked({ ...formulas[Number(index)] }),
      ).flatMap((part) =>
        mayLink && part.type === "text"
          ? splice(part.value, MENTIONS, ([word]) => asMention(word, textNode(word)))
          : part,
      );
    }
    // The only way to break a line in a table's cell.
    if ("value" in node && node.type !== "text" && /^<br ?\/?>$/i.test(node.value))
      return [{ type: "element", tagName: "br", properties: {}, children: [] }];
    if ("value" in node) return [{ ...node, value: asWritten(node.value) }];
    if (node.type !== "element") return [node];

    const { tagName, properties } = node;
    const inside = tagName === "code" || tagName === "pre" ? "code" : tagName === "a" ? "link" : within;
    node.children = node.children.flatMap((child) => enriched(child, inside) as ElementContent[]);
    if (typeof properties.alt === "string") properties.alt = asWritten(properties.alt);
    // A badge leads where its link does, and a link cannot hold another.
    if (within === "link") properties.src = undefined;
    if (!mayLink) return [node];
    const address = properties.href ?? properties.src;
    if (typeof address === "string" && !/^(#|\/\/|(?!file:)[a-z][a-z+-]+:(?!\d))/i.test(address))
      return [marked({ mention: unescaped(address), pictured: properties.alt }, [node])];
    const [only] = node.children;
    return [(tagName === "code" && only?.type === "text" && asMention(only.value, node)) || node];
  }

  return (tree: Root) => {
    tree.children = tree.children.flatMap((child) => enriched(child, "text"));
  };
}

function unescaped(address: string): string {
  try {
    return decodeURIComponent(address.replace(/^file:\/\//i, ""));
  } catch {
    return address;
  }
}
