import { expect, test } from "vitest";
import { toMarkdown } from "./to-markdown.ts";

test("a page keeps its text, code, tables and links, made absolute, and loses its furniture", () => {
  const html = `<title>Flavours</title><base href="/docs/"><style>p{}</style><script>track()</script>
    <nav><a href="/">Home</a></nav><!-- a remark --><p hidden>Unseen</p>
    <p>See <a href="mint">mint</a>, <a href="javascript:go()">this</a> &amp; <b>more</b>.<img src="data:image/png;base64,AAAA" alt="dot">
    <pre><code class="language-js">a &lt; b</code></pre>
    <table><tr><th>Name<th>Price<tr><td>Ube<td>3</table><ul><li>One<li><img src="c.png" alt="Cone"></ul>`;
  expect(toMarkdown(html, "https://shop.test/a/b").split("\n\n")).toEqual([
    "# Flavours",
    "See [mint](https://shop.test/docs/mint), this & **more**.",
    "```js\na < b\n```",
    "| Name | Price |\n| - | - |\n| Ube | 3 |",
    "- One\n- ![Cone](https://shop.test/docs/c.png)\n",
  ]);
});
