import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { EVERYTHING } from "../support/mcp.ts";
import { button, composer, conversation, expectAccessible, held, replies, said, send } from "../support/window.ts";

const output = (page: Page) => page.getByRole("region", { name: "Command output" });
const options = (page: Page) => page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
const clipboard = (page: Page) => page.evaluate("navigator.clipboard.readText()");

test("the built-in commands work by keyboard, mid-run too, and their output stays local", async ({
  page,
  model,
  host,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  model.script(held("Still churning").step);
  await send(page, "Make pistachio");
  await expect(replies(page)).toContainText("Still churning");

  await page.keyboard.type("/co");
  await expect(options(page)).toContainText(["/cost", "/copy", "/compact"]);
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.keyboard.press("Escape");
  await expect(options(page)).toHaveCount(0);
  await expect(composer(page)).toHaveValue("/co");
  await composer(page).fill("");
  await page.keyboard.type("/");
  await expect(options(page).filter({ hasText: "/licks" })).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.type("co");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(output(page)).toContainText("Copied the conversation");
  expect(await clipboard(page)).toMatch(/_Copied \d{4}-.*## You · \d{4}-.*Make pistachio.*Still churning/s);
  await page.keyboard.press("Escape");
  await expect(output(page)).toHaveCount(0);

  for (const [command, shown] of [
    ["/tools", "web_fetch"],
    ["/cost", "All agents"],
    ["/retry", "still working"],
    ["/model openai/gpt-6.2-sol", "now uses openai/gpt-6.2-sol"],
    ["/HELP", "/new or /clear"],
  ] as const) {
    await send(page, command);
    await expect(output(page)).toContainText(shown);
  }
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await send(page, "/goal Ship the flavour");
  await expect(page.getByText("Ship the flavour").first()).toBeVisible();
  // Three times Esc closed something, and none stopped the run.
  await button(page, "Stop").click();
  model.script({ text: "Churned." });
  await expect(conversation(page)).toContainText("Stopped");
  await send(page, "/retry");
  await expect(replies(page).last()).toContainText("Churned.");
  await send(page, "/compact");
  await expect(output(page)).toContainText("too short");
  await page.keyboard.type("/rewind\n");
  await expect(page.getByRole("dialog")).toContainText("Rewind");
  await page.keyboard.press("Escape");
  await expect(composer(page)).toBeFocused();
  const exported = (await host.run("export")).stdout;
  expect(exported).toContain("Churned.");
  for (const text of [exported, JSON.stringify(model.requests.at(-1)?.messages)])
    expect(text).not.toMatch(/\/cost|All agents/);

  model.script(held("More churning").step);
  await send(page, "Again");
  await expect(replies(page).last()).toContainText("More churning");
  await page.keyboard.type("/clear\nHello");
  await expect(output(page)).toContainText("Cone · Make pistachio");
  await page.keyboard.press("Enter");
  await expect(said(page)).toHaveText(["Hello"]);
  await expect(page.getByText("Ship the flavour")).toHaveCount(0);
  await button(page, "Archived · 1").click();
  await page.getByRole("list", { name: "Archived cones" }).getByText("Click to reopen").click();
  await expect(said(page)).toHaveText(["Make pistachio", "Again"]);
  await expect(button(page, "Continue")).toHaveCount(0);
  expect((await host.run("new", "--to", "cone")).stderr).toContain('Archived as "Cone · Hello"');
});

test("skills and prompts read as typed, other slashes are not lost, and the arrows walk what was sent", async ({
  page,
  model,
  host,
}) => {
  for (const name of ["taste", "help"]) {
    await mkdir(join(host.home, "skills", name), { recursive: true });
    await writeFile(
      join(host.home, "skills", name, "SKILL.md"),
      "---\ndescription: Tastes.\n---\nLick $ARGUMENTS twice.",
    );
  }
  async function expectHeard(text: string, count: number) {
    await expect(replies(page)).toHaveCount(count);
    await expect(button(page, "Stop")).toHaveCount(0);
    expect(model.requests.at(-1)?.messages.map((message) => message.text)).toContainEqual(
      expect.stringContaining(text),
    );
  }
  await composer(page).pressSequentially("/tas");
  await expect(options(page)).toHaveText([/^\/taste/]);
  await page.keyboard.press("Tab");
  await page.keyboard.type("mango\n");
  await expectHeard("Lick mango twice.", 1);
  await expect(said(page)).toContainText("/taste mango");
  await expect(said(page)).not.toContainText("twice");
  await button(page, "What the model read").press("Enter");
  await expect(said(page)).toContainText("Lick mango twice.");
  await send(page, "/help");
  await expect(output(page)).toContainText("/taste");

  await button(page, "Settings").click();
  await page.getByRole("tab", { name: "MCP" }).click();
  await button(page, "Add servers").press("Enter");
  await page.keyboard.insertText(JSON.stringify({ all: EVERYTHING }));
  await button(page, "Add").press("Enter");
  await expect(page.getByRole("listitem", { name: "all", exact: true }).getByRole("status")).toHaveText("Running");
  await page.keyboard.press("Escape");
  await composer(page).pressSequentially("/args");
  await expect(options(page)).toHaveText([/^\/all:args-prompt<city>/]);
  await page.keyboard.press("Enter");
  await expect(composer(page)).toHaveValue("/all:args-prompt ");
  await page.keyboard.press("Enter");
  await expect(page.getByText("args-prompt needs city")).toBeVisible();
  await page.keyboard.type("Turin\n");
  await expectHeard("weather in Turin", 2);

  await send(page, "/usr/bin is\nwhere?");
  await expectHeard("/usr/bin is", 3);
  for (const [text, doubt] of [
    ["/new idea", "takes nothing after it"],
    ["/tmp is full", "There is no command /tmp"],
  ] as const) {
    await composer(page).fill(text);
    await page.keyboard.press("Enter");
    await expect(output(page)).toContainText(doubt);
    await expect(composer(page)).toHaveValue(text);
  }
  await page.keyboard.press("Enter");
  await expectHeard("/tmp is full", 4);

  async function expectAfter(key: string, text: string) {
    await composer(page).press(key);
    await expect(composer(page)).toHaveValue(text);
  }
  await composer(page).fill("Not\nsent");
  await expectAfter("ArrowUp", "Not\nsent");
  await page.keyboard.press("Home");
  await expectAfter("ArrowUp", "/tmp is full");
  await expectAfter("ArrowUp", "/usr/bin is\nwhere?");
  await page.reload();
  await expectAfter("ArrowUp", "/all:args-prompt Turin");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expectAfter("ArrowDown", "Not\nsent");
  await composer(page).fill("Later");
  await expectAfter("ArrowUp", "/tmp is full");
  await page.keyboard.press("Enter");
  await expect(output(page)).toContainText("There is no command");
  await expectAfter("Enter", "Later");
  await expect(said(page).last()).toHaveText("/tmp is full");

  expect((await host.run("send", "--follow-up", "/taste", "lemon", "ice")).code).toBe(0);
  expect(model.requests.at(-1)?.messages.at(-1)?.text).toContain("Lick lemon ice twice.");
});
