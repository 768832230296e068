import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { act, dialog, results, using } from "../support/screen.ts";
import { button, composer, conversation, expectAccessible, held, replies, send } from "../support/window.ts";

const zone = (page) => page.getByRole("complementary", { name: "Side conversation" });
const question = (page) => zone(page).getByRole("textbox", { name: "Question" });

async function ask(page, text) {
  await expect(question(page)).toBeFocused();
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
  await expect(question(page)).toHaveValue("");
}

test("a page's side conversation uses that page alone while the cone goes on, by keyboard", async ({
  page,
  host,
  model,
}) => {
  const crontab = join(host.home, "licks/crontab");
  const working = held("The cone is at work");
  model.script(working.step);
  await send(page, "A long job");
  await expect(replies(page)).toContainText("at work");
  await button(page, "Licks").click();
  await button(page, "Ask about this page").press("Enter");
  await expect(button(zone(page), "What will run next?")).toBeVisible();

  const answer = held("It is set up");
  model.script(
    using("read_screen"),
    act(["close"]),
    act(["new schedule"], ["fill", { name: "brief", schedule: "30 8 29 FEB *", message: "Brief me" }], ["submit"]),
    answer.step,
  );
  await ask(page, "Set up a brief");
  await expect(zone(page)).toContainText("It is set up");
  const [read, closing] = results(model);
  expect(read).toMatch(/^Page: Licks.*new schedule/s);
  expect(read).not.toMatch(/long job|Set up a brief|theme|close:/);
  expect(closing).toContain('No action on screen is named "close"');
  expect(await readFile(crontab, "utf8")).toContain("brief cone:Cone Brief me");
  await expect(question(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(zone(page)).toContainText("Stopped");

  model.script(act(["delete schedule brief"], ["confirm"]), { text: "It is gone.\n\n```dip\n<p>Hi</p>\n```" });
  await ask(page, "Delete it");
  await expect(button(dialog(page, "Delete brief?"), "Allow once")).toBeEnabled();
  await button(dialog(page, "Delete brief?"), "Allow once").press("Enter");
  await expect(zone(page)).toContainText("<p>Hi</p>");
  expect(await readFile(crontab, "utf8")).not.toContain("brief");

  await writeFile(crontab, "@yearly report Wait\n");
  await expect(button(page, "Pause report")).toBeVisible();
  await host.run("configure", "--mode", "ask");
  model.script(act(["pause schedule report"]));
  await question(page).focus();
  await ask(page, "Pause the report");
  await expect(button(zone(page), "Allow once")).toBeEnabled();
  await expect(button(page, "Allow once")).toHaveCount(1);
  await page.setViewportSize({ width: 400, height: 760 });
  await expect(button(zone(page), "Allow once")).toBeInViewport({ ratio: 1 });
  await expect(question(page)).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await page.setViewportSize({ width: 1280, height: 800 });
  await button(zone(page), "Close the conversation").press("Enter");
  await expect(button(page, "Ask about this page")).toBeFocused();
  await expect.poll(async () => (await host.run("pending", "--json")).stdout.trim()).toBe("[]");

  await page.keyboard.press("Escape");
  working.release();
  await expect(button(page, "Stop")).toBeHidden();
  await expect(conversation(page)).not.toContainText(/Set up a brief|Stopped/);
  await expect(page.locator("body")).not.toContainText("Ask about Licks");
  await expect(composer(page)).toHaveValue("");
});

test("it shows its own failure, outlasts a reload and a crash, and is cleared in every window", async ({
  page,
  host,
  model,
}) => {
  await expect(composer(page)).toBeVisible();
  await page.keyboard.press("Control+,");
  await expect(dialog(page, "Settings")).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Ask about this page" }).click();
  await expect(question(page)).toBeFocused();
  model.script({ error: { status: 400, message: "Not today." } });
  await button(zone(page), "Switch to dark mode").click();
  await expect(button(zone(page), "Retry")).toBeVisible();
  await question(page).fill("Half a thought");

  await page.reload();
  await expect(composer(page)).toBeVisible();
  await page.keyboard.press("Control+,");
  await expect(question(page)).toHaveValue("Half a thought");
  model.script(act(["tab", "Appearance"], ["theme", "dark"]), held("It is dark").step, { text: "Dark it is." });
  await button(zone(page), "Retry").click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(zone(page)).toContainText("It is dark");
  await host.kill();
  await host.start();
  await expect(zone(page)).toContainText("Dark it is.");

  const second = await page.context().newPage();
  await second.goto(page.url());
  await expect(composer(second)).toBeVisible();
  await second.keyboard.press("Control+,");
  await expect(zone(second)).toContainText("Dark it is.");
  await button(zone(second), "Clear the conversation").click();
  await expect(question(second)).toBeFocused();
  for (const window of [page, second]) await expect(button(zone(window), "Where do I set a budget?")).toBeVisible();
  await second.keyboard.press("Escape");
  await expect(zone(second)).toBeHidden();
  await expect(dialog(second, "Settings")).toBeVisible();
});
