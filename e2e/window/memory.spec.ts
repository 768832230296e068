import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, held, send } from "../support/window.ts";

const todo = (...statuses) => ({
  name: "todo",
  input: {
    items: ["Churn the base", "Fold in the berries", "Freeze overnight"].map((text, place) => ({
      text,
      status: statuses[place],
    })),
  },
});

test("the user sets, edits and clears the goal, and the to-do list follows the run", async ({ page, model }) => {
  const bar = page.getByRole("region", { name: "Goal and to-dos" });
  const field = page.getByRole("textbox", { name: "What is this work for?" });
  await button(page, "Set a goal").click();
  await field.fill("Ship the <b>sorbet</b> by Friday");
  await field.press("Enter");
  await expect(bar).toContainText("Ship the <b>sorbet</b> by Friday");

  const working = held("Churning.");
  model.script(
    { calls: [todo("in_progress", "pending", "pending")] },
    { ...working.step, calls: [todo("completed", "in_progress", "pending")] },
  );
  await send(page, "Make it");
  await expect(bar).toContainText("0 of 3 done");
  working.release();
  await expect(bar.getByRole("listitem").first().getByRole("img")).toHaveAccessibleName("Done");
  expect(model.requests[0].system).toContain("by Friday");
  await page.reload();
  await expect(bar.getByRole("listitem")).toHaveCount(3);
  await expectAccessible(page);

  await button(bar, "1 of 3 done").click();
  await expect(bar).toContainText("1 of 3 done· Fold in the berries");
  await button(bar, "Edit the goal").click();
  await expect(field).toHaveValue(/by Friday/);
  await button(page, "Clear the goal").click();
  await button(bar, "Clear the to-do list").click();
  await expect(bar).toBeHidden();
  await expect(conversation(page)).toContainText("You cleared the goal.");
});

test("a fed note waits on a card, and notes are read, traced, edited and deleted in Settings", async ({
  page,
  host,
  model,
}) => {
  const remember = (text, more) => ({ calls: [{ name: "remember", input: { text, ...more } }] });
  await host.run("configure", "--mode", "full");
  model.script(
    remember("Tubs hold four litres", { tags: ["tubs", "stock"] }),
    { calls: [{ name: "bash", input: { command: "echo a page", network: true } }] },
    remember("Berries come from the market", { all: true }),
  );
  await host.run("send", "Learn the shop");
  const card = page.getByRole("region", { name: "Keep this note?" });
  await expect(card).toContainText("Berries come from the market");
  await button(card, "Keep").click();
  await expect(conversation(page)).toContainText("You kept the note");

  async function openMemory() {
    await button(page, "Settings").click();
    await page.getByRole("tab", { name: "Memory" }).click();
  }
  await openMemory();
  const notes = page.getByRole("list", { name: "Notes" }).getByRole("listitem");
  await expect(notes).toHaveText([
    /Berries.*All cones.*text from the web; you allowed it/,
    /Tubs.*Only Cone#tubs#stock.*Written by Cone/,
  ]);
  await button(notes.last(), "Show where").click();
  await expect(conversation(page).locator("[aria-current]")).toContainText("Tubs hold four litres");

  await openMemory();
  await button(notes.last(), "Edit the note").click();
  await page.getByRole("textbox", { name: "Note" }).fill(" ");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toHaveText("The note is empty.");
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Note" }).fill("Tubs hold five litres");
  await page.keyboard.press("Enter");
  await button(notes.first(), "Delete the note").click();
  await button(page, "Delete").click();
  await expect(notes).toHaveText([/five litres.*edited by you/]);
});
