import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, held, replies, said, send } from "../support/window.ts";

const paragraphs = (word: string, count: number) =>
  Array.from({ length: count }, (_, n) => `${word} ${n}.`).join("\n\n");

/** The topmost paragraph or step that is wholly in view, and how far down the window it is. */
const landmark = (page) =>
  conversation(page).evaluate((log) => {
    const line = [...log.querySelectorAll("p, button")].find(
      (line) => line.getBoundingClientRect().top > log.getBoundingClientRect().top,
    );
    return { text: line?.textContent, top: Math.round(line?.getBoundingClientRect().top) };
  });

const nextFrames = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });

test("a reply loads nothing remote, runs no HTML, and links only to the web and mail", async ({ page, model }) => {
  const fetched: string[] = [];
  page.on("request", (request) => request.url().startsWith(model.url) && fetched.push(request.url()));
  model.script({
    text: [
      `![chart](${model.url}/pixel.png?secret=1) <img src="${model.url}/raw.png"> <script>alert(1)</script>`,
      `[web](${model.url}/page) [mail](mailto:a@example.com) [script](javascript:alert(1)) [file](file:///notes) [near](../x)`,
    ].join("\n\n"),
  });
  await send(page, "<i>Show</i>");
  await expect(replies(page).getByRole("link")).toHaveText([/^Open at 127\.0\.0\.1/, "web", "mail"]);
  await expect(replies(page)).toContainText("<script>alert(1)</script>");
  await expect(said(page)).toHaveText("<i>Show</i>");
  await expect(conversation(page).locator("img, script, i")).toHaveCount(0);
  expect(fetched).toEqual([]);
});

test("Markdown is drawn as it streams, and keeps its elements when the reply is finished", async ({
  page,
  model,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const reply = held(
    "## Plan\n\n```ts\nconst answer = 42;\n```\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n- [x] one\n\nThis is **nearly",
  );
  model.script({ ...reply.step, thinking: "Let me see.\n\nA deeper thought.", chunkChars: 7 });
  await send(page, "Plan");
  await expect(replies(page).getByRole("strong")).toHaveText("nearly");
  await expect(replies(page).getByText("const", { exact: true })).toHaveCSS("color", "rgb(180, 42, 82)");
  await button(page, /^Thought/).click();
  const drawn = await conversation(page).locator("h2, pre, table").elementHandles();

  reply.release();
  await expect(button(page, "Copy answer")).toBeAttached();
  expect(await Promise.all(drawn.map((element) => element.evaluate((node) => node.isConnected)))).toEqual([
    true,
    true,
    true,
  ]);
  await expect(conversation(page).getByText("A deeper thought.")).toBeVisible();
  await button(page, "Copy code").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("const answer = 42;");
  await expectAccessible(page);
});

test("the view follows the stream, holds still while it is read, and jumps to the latest", async ({ page, model }) => {
  const first = held(paragraphs("Early", 80));
  model.script(
    { ...first.step, chunkChars: 50, calls: [{ name: "find", input: { glob: "*" } }] },
    { text: paragraphs("Late", 80), chunkChars: 50 },
  );
  await send(page, "Go");
  await expect(page.getByText("Early 79.")).toBeInViewport();
  await expect(button(page, "Jump to latest")).toBeHidden();

  await conversation(page).evaluate((log) => log.scrollBy(0, -600));
  await expect(button(page, "Jump to latest")).toBeVisible();
  const before = await landmark(page);
  first.release();
  await expect(button(page, "Send")).toBeVisible();
  await nextFrames(page);
  expect(await landmark(page)).toEqual(before);

  await button(page, "Jump to latest").click();
  await expect(conversation(page).getByText("Late 79.")).toBeInViewport();
  await expect(button(page, "Jump to latest")).toBeHidden();
});

test("a long conversation draws only what is near, and pages backwards without a jump", async ({
  page,
  model,
  host,
  shell,
}) => {
  test.skip(shell === "electron", "The desktop window has no socket to hold back.");
  const rounds = Array.from({ length: 150 }, (_, n) => ({
    text: `Round ${n}.`,
    calls: [{ name: "read", input: { path: `${n}` } }],
  }));
  model.script(...rounds, held("The end.").step);
  await host.run("send", "--no-wait", "The beginning");
  await model.request(150);

  const asked = Promise.withResolvers<() => void>();
  await page.routeWebSocket(/socket$/, (window) => {
    const server = window.connectToServer();
    window.onMessage((message) =>
      String(message).includes("chat.page") ? asked.resolve(() => server.send(message)) : server.send(message),
    );
  });
  await page.reload();
  await expect(page.getByText("The end.")).toBeInViewport();
  expect(await replies(page).count()).toBeLessThan(50);

  await conversation(page).evaluate((log) => log.scrollTo(0, 300));
  const answer = await asked.promise;
  await nextFrames(page);
  const before = await landmark(page);
  expect(before.text).toMatch(/\d/);
  answer();
  await expect.poll(() => conversation(page).evaluate((log) => log.scrollTop)).toBeGreaterThan(1500);
  await nextFrames(page);
  expect(await landmark(page)).toEqual(before);

  await conversation(page).press("Home");
  await expect(said(page)).toHaveText("The beginning");
});

test("huge output, a 1 MB line and a book-length reply put only a little on the page", async ({
  page,
  model,
  folder,
}) => {
  const line = "x".repeat(1_000_000);
  await writeFile(join(folder, "one-line.js"), `old ${line}`);
  const shownChars = () => conversation(page).evaluate((log) => log.textContent.length);
  model.script(
    {
      calls: [
        { name: "bash", input: { command: "seq 500000; head -c 1000000 /dev/zero | tr '\\0' y" } },
        { name: "edit", input: { path: "one-line.js", edits: [{ oldText: "old", newText: "new" }] } },
      ],
    },
    held("Written.").step,
  );
  await send(page, "Flood");
  await expect(replies(page)).toHaveText("Written.");
  await button(page, /^Edited one-line/).click();
  await button(page, /^Ran seq/).click();
  await expect(page.getByRole("group", { name: "Output" })).toContainText("yyyy");
  expect(await shownChars()).toBeLessThan(50_000);
  await page.keyboard.press("Escape");
  await expect(button(page, "Send")).toBeVisible();

  model.script({
    text: `${paragraphs("Paragraph", 20_000)}\n\n${line}\n\n\`\`\`js\n${line}\n\`\`\`\n\nThe last word.`,
    chunkChars: 20_000,
  });
  await send(page, "Write a book");
  await expect(conversation(page).getByText("The last word.")).toBeInViewport();
  expect(await shownChars()).toBeLessThan(50_000);
});

test("calls of any shape get a row, an image opens, and an empty reply leaves no bubble", async ({
  page,
  model,
  folder,
}) => {
  await writeFile(
    join(folder, "dot.png"),
    await sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } })
      .png()
      .toBuffer(),
  );
  const calls = [
    { name: "read", input: { path: "dot.png" } },
    { name: "read", input: { path: { nested: [1] } } },
    { name: "bash", input: "{not json" },
    { name: "constructor", input: {} },
  ];
  model.script({ text: " \n", calls }, { text: "" });
  await send(page, "Look");
  await button(page, /^Worked .* · 4 steps$/).click();
  for (const name of ["Read failed", "Run failed", "Call constructor failed", "Read dot.png"])
    await button(page, name).click();
  await expect(page.getByRole("group", { name: "Input" }).first()).toContainText('"nested"');
  await expect(page.getByRole("img", { name: "dot.png" })).toHaveJSProperty("naturalWidth", 8);
  await expect(replies(page)).toHaveCount(0);
});
