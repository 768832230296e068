import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { putFiles, treeOf } from "../support/trees.ts";
import { button, composer, conversation, expectAccessible, held, replies, said, send } from "../support/window.ts";

const LINES = "one\ntwo\nthree\nfour\n";
const work = (command) => [{ calls: [{ name: "bash", input: { command } }] }, { text: "Done." }];

test("a turn is rewound through its preview, with ticks and a merge, and undone", async ({ page, model, folder }) => {
  putFiles(folder, { "a.txt": LINES, "both.txt": LINES, "clash.txt": LINES, "gone.txt": "gone\n" });
  model.script(...work("sed -i s/two/agent/ a.txt both.txt clash.txt; rm gone.txt; echo new > keep.txt; git commit"));
  await send(page, "Tidy up");
  await expect(button(page, "5 files changed")).toBeVisible();
  const read = (name) => readFileSync(join(folder, name), "utf8");
  putFiles(folder, { "both.txt": `${read("both.txt")}mine\n`, "clash.txt": "mine\n" });
  const worked = treeOf(folder);

  await button(page, "Rewind").click();
  const dialog = page.getByRole("dialog", { name: "Rewind 1 turn" });
  await expect(dialog.getByRole("list", { name: "Files left alone" })).toHaveText(/clash\.txt.*changed since/);
  await expect(dialog.getByRole("list", { name: "Cannot be undone" })).toContainText("Commits");
  await expect(dialog.getByRole("heading", { level: 3 })).toHaveText(["Cannot be undone", "Left alone", "Files"]);
  await button(dialog, /^a\.txt/).click();
  await expect(dialog.getByRole("insertion")).toHaveText("two");
  await dialog.getByRole("checkbox", { name: "both.txt" }).check();
  await dialog.getByRole("checkbox", { name: "keep.txt" }).uncheck();
  await expectAccessible(page);
  await button(dialog, "Rewind").click();

  await expect(conversation(page)).toContainText("Rewound 1 turn. Restored 3 files. Left 1 file alone.");
  await expect(composer(page)).toHaveValue("Tidy up");
  await expect(composer(page)).toBeFocused();
  await expect(said(page)).toHaveCount(0);
  expect(["a.txt", "both.txt", "clash.txt", "gone.txt", "keep.txt"].map(read)).toEqual([
    LINES,
    `${LINES}mine\n`,
    "mine\n",
    "gone\n",
    "new\n",
  ]);

  await button(page, "Show what was dropped").click();
  const panel = page.getByRole("complementary", { name: "Dropped turns" });
  await expect(panel.getByRole("article")).toHaveText(["Tidy up", /^Done\./]);
  await page.keyboard.press("Escape");
  await button(page, "Undo rewind").click();
  await expect(conversation(page)).toContainText("Undid the rewind. Brought back 3 files.");
  await expect(composer(page)).toHaveValue("");
  expect(treeOf(folder)).toEqual(worked);
});

test("the review panel shows a turn's diffs, reverts one file, and is resized by keyboard", async ({
  page,
  model,
  folder,
}) => {
  model.script(...work("echo first > a.txt; echo second > b.txt"));
  await send(page, "Make two");
  await button(page, "2 files changed").click();
  const panel = page.getByRole("complementary", { name: "Changes" });
  await expect(panel.getByRole("insertion")).toHaveText(["first", "second"]);
  await expectAccessible(page);

  await button(panel, "Revert b.txt").click();
  await expect(panel.getByRole("listitem").last()).toContainText("Reverted");
  expect(Object.keys(treeOf(folder))).toEqual(["a.txt"]);
  await button(page, "Undo").click();
  await expect(button(panel, "Revert b.txt")).toBeEnabled();
  expect(existsSync(join(folder, "b.txt"))).toBe(true);

  const { width } = await panel.boundingBox();
  await page.getByRole("separator", { name: "Width of the panel" }).press("ArrowLeft");
  expect((await panel.boundingBox()).width).toBeGreaterThan(width);
  await button(panel, "Close the panel").click();
  await expect(button(page, "2 files changed")).toBeFocused();

  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Rewind" }).click();
  await expect(page.getByRole("tabpanel", { name: "Rewind" })).toContainText(/[1-9]\d* bytes of 2 GB/);
});

test("a working turn is stopped, edited and resent, and a later one is branched", async ({ page, model }) => {
  model.script(held("Thinking it over").step, { text: "Better." }, { text: "More." });
  await send(page, "Frist");
  await expect(replies(page)).toHaveText("Thinking it over");
  await composer(page).fill("Half typed");
  await button(page, "Edit and resend").click();
  await button(page.getByRole("dialog", { name: "Cone is still working" }), "Stop it").click();
  await page.getByRole("textbox", { name: "Your message" }).fill("First");
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText(/^Better\./);
  await expect(said(page)).toHaveText("First");
  await expect(composer(page)).toHaveValue("Half typed");

  await send(page, "Second");
  await expect(replies(page)).toHaveCount(2);
  await button(said(page).last(), "Branch into a new cone").click();
  await expect(page).toHaveTitle(/^Cone \(branch\)/);
  await expect(said(page)).toHaveText("First");
  await expect(composer(page)).toHaveValue("Second");
});
