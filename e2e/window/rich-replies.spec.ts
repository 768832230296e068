import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, held, replies, said, send } from "../support/window.ts";

test("paths that exist open a preview of their kind, and are looked up once, not at each delta", async ({
  page,
  model,
  folder,
  host,
}) => {
  await mkdir(join(folder, "docs"));
  const code = Array.from({ length: 3000 }, (_, index) => `const scoop${index + 1} = "mint";`);
  await writeFile(join(folder, "menu.ts"), code.join("\r\n"));
  await writeFile(
    join(folder, "docs/read me.md"),
    "---\ntitle: Menu\n---\n# Flavours\n\nSee ![the logo](logo.png). [![CI](https://a.example/ci.svg)](https://a.example/)",
  );
  await sharp({ create: { width: 90, height: 60, channels: 3, background: "pink" } }).toFile(
    join(folder, "docs/logo.png"),
  );
  await writeFile(join(folder, "data.bin"), Buffer.of(0, 1));
  await writeFile(join(folder, "big.log"), "a line\n".repeat(200_000));
  const lookups: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => payload.includes("previews.existing") && lookups.push(`${payload}`)),
  );
  await page.reload();

  const text = `See \`menu.ts:2500\`, [the notes](docs/read%20me.md), data.bin and big.log, not none.ts or ${host.home}/private/parlor.db.`;
  const working = held("Waiting");
  model.script(
    { text, chunkChars: 4, chunkMs: 1, calls: [{ name: "read", input: { path: "menu.ts", offset: 40, limit: 1 } }] },
    working.step,
  );
  await send(page, "Where?");
  const link = (name: string) => conversation(page).getByRole("link", { name, exact: true });
  await expect(replies(page).getByRole("link")).toHaveText(["menu.ts:2500", "the notes", "data.bin", "big.log"]);
  const panel = page.getByRole("complementary", { name: "Preview" });
  const marked = panel.locator("[aria-current]");

  await link("menu.ts:2500").press("Enter");
  await expect(marked).toContainText("scoop2500 ");
  await expect(marked).toBeInViewport();
  await expect(marked.locator("[style*=keyword]").first()).toHaveText("const");
  await page.keyboard.press("Escape");
  await expect(link("menu.ts:2500")).toBeFocused();
  await link("Preview menu.ts").press("Enter");
  await expect(marked).toContainText("scoop40 ");
  expect(lookups.filter((lookup) => lookup.includes("menu.t"))).toHaveLength(1);

  await link("the notes").click();
  await expect(panel.getByRole("heading", { name: "Flavours" })).toBeVisible();
  await expect(panel.getByRole("group", { name: "Code" })).toContainText("title: Menu");
  await expect(panel.locator("a")).toHaveText(["CI"]);
  await expect(panel.getByRole("img", { name: "the logo" })).toHaveJSProperty("naturalWidth", 90);
  await expectAccessible(page);
  await panel.getByRole("link", { name: "the logo" }).press("Enter");
  await expect(panel.getByRole("img", { name: "logo.png" })).toHaveJSProperty("naturalWidth", 90);
  await button(panel, "Show its folder").press("Enter");
  await expect(panel.getByRole("listitem")).toHaveText(["logo.png", "read me.md"]);
  await link("big.log").click();
  await expect(panel).toContainText("1.3 MB. Only its beginning");
  await link("data.bin").click();
  await expect(panel).toContainText("not text or a picture");

  // Esc closed the panel and stopped nothing. The end of the turn is when files are looked at again.
  await rm(join(folder, "data.bin"));
  working.release();
  await expect(panel).toContainText("nothing at this path");
  await expect(conversation(page)).not.toContainText("Stopped");
});

const DIAGRAM =
  '```mermaid\nflowchart LR\n  A[Milk] --> B{Cold?} -->|yes| C["<img src=x onerror=alert(1)>Gelato"]\n  click A "javascript:alert(1)"\n';

test("maths and diagrams load on first use and from nowhere else, and what is broken or unfinished shows as code", async ({
  page,
  model,
  host,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const requests: string[] = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.reload();
  const streaming = held(`It is $5 and $10.\n\n${DIAGRAM}`);
  model.script(streaming.step);
  await send(page, "Draw it");
  await expect(replies(page).getByRole("group", { name: "Code" })).toContainText("flowchart LR");
  await expect(replies(page)).toContainText("It is $5 and $10.");
  expect(requests.filter((url) => /typeset|diagram/i.test(url))).toEqual([]);
  streaming.release();
  const diagram = replies(page).getByRole("img", { name: /^Diagram: flowchart/ });
  await expect(diagram).toBeVisible();
  await expect(diagram).not.toHaveJSProperty("naturalWidth", 0);
  const light = await diagram.getAttribute("src");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(diagram).not.toHaveAttribute("src", `${light}`);

  const maths = String.raw`So $a_1 * b_2 = c_3 * d$, but not $\nope{x}$:

$$
\int_0^1 x^2\,dx
- \frac{1}{3} = 0
$$

| Size | Is |
|-|-|
| $|x|$ | ${"`$y$`"}<br>twice |`;
  model.script({ text: `${maths}\n\n\`\`\`mermaid\nflowchart LR\n  A --> [\n\`\`\`` });
  await send(page, "And the sums");
  const reply = replies(page).last();
  await expect(reply.locator("math")).toHaveCount(3);
  await expect(reply.locator("p code, td code")).toHaveText([String.raw`$\nope{x}$`, "$y$"]);
  await expect(reply.locator("td br")).toHaveCount(1);
  await expect(reply).toContainText("This diagram could not be drawn");
  await expect(reply.getByRole("group", { name: "Code" })).toContainText("A --> [");
  await expectAccessible(page);
  const { protocol, host: own } = new URL(host.url);
  expect(requests.filter((url) => !url.startsWith(`${protocol}//${own}`) && !url.startsWith("data:"))).toEqual([]);

  await button(said(page).last(), "Copy message").press("Enter");
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()")).toBe("And the sums");

  await page.setViewportSize({ width: 400, height: 700 });
  model.script({ text: `It is $\\sqrt{${"a + b + ".repeat(20)}c}$ in all.` });
  await send(page, "And a wide one");
  const wide = replies(page).filter({ hasText: "in all" }).getByRole("group", { name: "Formula" });
  await expect(wide).toBeInViewport({ ratio: 1 });
  await wide.press("ArrowRight");
  await expect(wide).not.toHaveJSProperty("scrollLeft", 0);
});
