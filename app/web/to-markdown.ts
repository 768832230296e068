import type { Element, Nodes, Parents } from "hast";
import rehypeParse from "rehype-parse";
import rehypeRemark from "rehype-remark";
import remarkGfm from "remark-gfm";
import remarkStringify from "remark-stringify";
import { unified } from "unified";

/** A reader skips these, so a model need not pay for them. Scripts and styles go by themselves. */
const FURNITURE = new Set(["nav", "noscript", "dialog", "button", "select", "iframe"]);

/** Takes time and stack in proportion to how hostile the page is, so it runs only in a worker. */
export function toMarkdown(html: string, url: string): string {
  const markdown = unified()
    .use(rehypeParse)
    .use(() => (tree: Nodes) => {
      const base = URL.parse(String(find(tree, "base")?.properties.href ?? ""), url)?.href ?? url;
      if (tree.type === "root") tidy(tree, base);
      const title = find(tree, "h1") ? undefined : find(tree, "title");
      if (title) find(tree, "body")?.children.unshift({ ...title, tagName: "h1" });
    })
    .use(rehypeRemark)
    .use(remarkGfm, { tablePipeAlign: false })
    .use(remarkStringify, { bullet: "-" });
  return String(markdown.processSync(html));
}

function find(node: Nodes, tagName: string): Element | undefined {
  if (node.type === "element" && node.tagName === tagName) return node;
  for (const child of "children" in node ? node.children : []) {
    const found = find(child, tagName);
    if (found) return found;
  }
  return undefined;
}

function tidy(parent: Parents, base: string): void {
  parent.children = parent.children.filter((node) => {
    if (node.type !== "element") return node.type !== "comment";
    const { tagName, properties } = node;
    if (FURNITURE.has(tagName) || properties.hidden === true) return false;
    for (const name of ["href", "src"]) {
      if (properties[name] === undefined) continue;
      const target = URL.parse(String(properties[name]), base);
      properties[name] = target && /^(https?|mailto):$/.test(target.protocol) ? target.href : undefined;
    }
    if (tagName === "a" && !properties.href) node.tagName = "span";
    tidy(node, base);
    return tagName !== "img" || Boolean(properties.src && properties.alt);
  });
}
