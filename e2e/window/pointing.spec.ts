import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { openTerminal, runInTerminal, terminalScreen } from "../support/terminal.ts";
import { putFiles } from "../support/trees.ts";
import {
  button,
  composer,
  conversation,
  expectAccessible,
  held,
  queued,
  replies,
  said,
  send,
} from "../support/window.ts";

const marks = (page: Page) => page.locator("#composer + div mark");
const best = (page: Page) => page.getByRole("option", { selected: true });
const ASK = "ControlOrMeta+'";

test("@ points by keyboard alone, and a reference lasts exactly as long as its text", async ({
  page,
  model,
  folder,
  host,
}) => {
  const { keyboard } = page;
  const told = async (request: number) => (await model.request(request)).messages.at(-1).text;
  putFiles(folder, { "src/till.ts": "const price = 250;\n", "docs/Меню дня.md": "Пломбир\n", "old.txt": "stale" });

  await composer(page).pressSequentially("Ask ann@src");
  await expect(page.getByRole("listbox")).toBeHidden();
  await keyboard.type(" of @til");
  await expect(best(page)).toHaveText("till.tssrc/");
  await expectAccessible(page);
  await keyboard.press("Enter");
  await keyboard.type("@меню");
  await expect(best(page)).toContainText("Меню дня.md");
  await keyboard.press("Tab");
  // Typed out it counts as chosen. Deleted and pasted back it does not.
  await keyboard.type("@old.txt");
  const tokens = ["@src/till.ts", '@"docs/Меню дня.md"'];
  await expect(marks(page)).toHaveText([...tokens, "@old.txt"]);
  await keyboard.press("Shift+ArrowLeft");
  await keyboard.press("ControlOrMeta+X");
  await keyboard.press("ControlOrMeta+V");
  await keyboard.type(" ");
  await expect(marks(page)).toHaveText(tokens);

  await page.reload();
  await expect(marks(page)).toHaveText(tokens);
  model.script(held("Reading.").step);
  await keyboard.press("Enter");
  expect(await told(0)).toMatch(/const price = 250;[\s\S]*Пломбир[\s\S]*name="old.txt">\n\[No snapshot/);

  putFiles(folder, { "src/till.ts": "const price = 300;\n" });
  await button(said(page), tokens[0]).press("Enter");
  const panel = page.getByRole("complementary", { name: "Snapshot" });
  await expect(panel).toContainText("const price = 250;");
  await expectAccessible(page);
  await button(said(page), "@old.txt").press("Enter");
  await expect(panel).toContainText("only a pointer was sent");
  await button(panel, "Close the panel").press("Enter");
  await expect(button(said(page), "@old.txt")).toBeFocused();

  await composer(page).pressSequentially("And @till");
  await expect(best(page)).toContainText("till.ts");
  await keyboard.press("Enter");
  await keyboard.press("ControlOrMeta+Enter");
  await expect(queued(page)).toHaveCount(1);
  await expect(composer(page)).toHaveValue("");
  model.script(held("Reading again.").step);
  await host.kill();
  await host.start();
  await expect(replies(page).last()).toContainText("Reading again.");
  await button(queued(page), "Edit").press("Enter");
  await expect(marks(page)).toHaveText([tokens[0]]);

  await keyboard.press("ControlOrMeta+Home");
  await keyboard.press("ArrowUp");
  await expect(composer(page)).toHaveValue(/^Ask ann/);
  await keyboard.press("ArrowDown");
  await expect(marks(page)).toHaveText([tokens[0]]);
  await keyboard.press("Escape");
  await expect(button(page, "Stop")).toBeHidden();
  await composer(page).press("Enter");
  expect(await told(2)).toContain("const price = 300;");
});

test("a selection in a message, a diff or the terminal can be asked about", async ({ page, model, folder, host }) => {
  const { keyboard } = page;
  putFiles(folder, { "till.ts": "const scoop = 250;\nconst cone = 50;\n" });
  const edit = { name: "edit", input: { path: "till.ts", edits: [{ oldText: "= 50", newText: "= 60" }] } };
  model.script(
    { calls: [{ name: "read", input: { path: "till.ts" } }] },
    { calls: [edit] },
    { text: "Wafers cost more." },
  );
  await send(page, "Raise the cone.");
  await expect(replies(page)).toContainText("Wafers cost more.");

  await replies(page)
    .getByText("Wafers")
    .dblclick({ position: { x: 8, y: 8 } });
  await expect(button(page, "Ask about this")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Ask about this").click();
  await expect(composer(page)).toBeFocused();
  await expect(button(page, "Ask about this")).toBeHidden();

  await button(conversation(page), /^Worked/).click();
  await button(conversation(page), /^Edited/).click();
  const diff = page.getByRole("group", { name: "Changes to till.ts" });
  await diff.locator("del").click({ clickCount: 3 });
  await keyboard.press(ASK);
  await diff.focus();
  await keyboard.press(ASK);

  await openTerminal(page);
  const key = model.key;
  await runInTerminal(page, `clear; echo melted-$((6*7)) ${key}`);
  await expect(terminalScreen(page)).toContainText("melted-42");
  const line = await terminalScreen(page).getByText("melted-42").boundingBox();
  await page.mouse.dblclick(line.x + 10, line.y + line.height / 2);
  await expect(button(page, "Ask about this")).toBeVisible();
  await keyboard.press(ASK);
  await expect(composer(page)).toBeFocused();
  await page.mouse.click(line.x + 10, line.y + line.height * 3);
  await keyboard.press(ASK);
  await expect(marks(page)).toHaveText([
    /^@message:\d+#selection$/,
    "@till.ts#selection",
    "@till.ts#selection2",
    "@terminal#selection",
    "@terminal#selection2",
  ]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(key);

  await keyboard.press("Enter");
  const { text } = (await model.request(3)).messages.findLast(({ text }) => text.includes("<reference"));
  expect([...text.matchAll(/<reference .*\n([\s\S]*?)\n\[A snapshot/g)].map(([, snapshot]) => snapshot)).toEqual([
    "Wafers",
    "2 - const cone = 50;",
    "1   const scoop = 250;\n2 - const cone = 50;\n2 + const cone = 60;",
    "melted-42",
    expect.stringMatching(/^melted-42 \[masked key \w+\]/),
  ]);

  // A scoop's pointer is a command, which only the built product has.
  await expect(replies(page).last()).toContainText("Done.");
  model.script({ calls: [{ name: "scoop_scoop", input: { name: "Scout" } }] });
  await host.run("send", "Start one.");
  model.script(({ messages }) => ({
    calls: [{ name: "bash", input: { command: /run: (.*)\]/.exec(messages.at(-1).text)[1] } }],
  }));
  await host.run("send", "How is @scoop:scout?");
  expect(model.requests.at(-1).messages.at(-1).text).toContain("state\tidle");
});
