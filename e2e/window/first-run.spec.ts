import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { startSite } from "../support/site.ts";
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

test.use({ configured: false });

test("a user adds a key in Settings and a cone fixes a failing test, through a steer and a killed host", async ({
  page,
  host,
  model,
  folder,
}) => {
  await writeFile(join(folder, "sum.mjs"), "export const sum = (a, b) => a - b;\n");
  await writeFile(
    join(folder, "sum.test.mjs"),
    'import { sum } from "./sum.mjs";\nif (sum(2, 3) !== 5) process.exit(1);\nconsole.log("sum passes");\n',
  );
  const runTest = { name: "bash", input: { command: "echo run >> runs.log; node sum.test.mjs" } };
  const looking = held("I will run the test first.");
  model.script(
    { ...looking.step, calls: [runTest, { name: "read", input: { path: "sum.mjs" } }] },
    held("It subtracts, so").step,
    { calls: [{ name: "edit", input: { path: "sum.mjs", edits: [{ oldText: "a - b", newText: "a + b" }] } }, runTest] },
    { text: "Fixed: `sum` now adds." },
  );

  await button(page, "Settings").click();
  const settings = page.getByRole("dialog", { name: "Settings" });
  await settings.getByLabel("Address").fill(model.url);
  await settings.getByLabel("API key").fill(model.key);
  await button(settings, "Save").click();
  await expect(settings.getByText("Key saved")).toBeVisible();
  await button(settings, "Close").click();
  await button(page, "Start working here").click();

  await send(page, "Fix the failing test");
  await expect(replies(page)).toHaveText("I will run the test first.");
  await send(page, "Leave the test file alone");
  await expect(queued(page)).toContainText("Steer");
  looking.release();
  await expect(replies(page).last()).toHaveText("It subtracts, so");
  expect((await model.request(1)).messages.at(-1)).toMatchObject({
    role: "user",
    text: expect.stringContaining("Leave the test file alone"),
  });

  await composer(page).fill("Half a thought");
  await host.kill();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await expect(button(page, /^Ran .* exit 1$/)).toBeVisible();
  await expectAccessible(page);
  await host.start();

  await expect(replies(page)).toHaveText(["Fixed: sum now adds."]);
  await expect(page.getByText("Reconnecting…")).toBeHidden();
  await expect(composer(page)).toHaveValue("Half a thought");
  await expect(said(page)).toHaveText(["Fix the failing test", "SteerLeave the test file alone"]);
  expect(await readFile(join(folder, "sum.mjs"), "utf8")).toContain("a + b");
  expect(await readFile(join(folder, "runs.log"), "utf8")).toBe("run\nrun\n");

  // The command's runs.log is the second.
  await button(page, /^Worked .* · 4 steps · 2 files$/).click();
  await button(page, "Edited sum.mjs +1 −1").click();
  await expect(conversation(page).getByRole("deletion")).toHaveText("export const sum = (a, b) => a - b;");
  await expect(conversation(page).getByRole("insertion")).toHaveText("export const sum = (a, b) => a + b;");
  await button(page, /^Ran /).last().click();
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("sum passes");
  await expectAccessible(page);
});

test("the first run connects a provider, picks a folder and ends at an inviting chat", async ({
  page,
  model,
  scratch,
}) => {
  await mkdir(join(scratch, "work", "site"), { recursive: true });
  await expect(page.getByRole("heading", { name: "Welcome to Parlor" })).toBeVisible();
  await page.getByLabel("API key").fill("sk-wrong");
  using silent = await startSite(() => {});
  await page.getByLabel("Address").fill(silent.url);
  await button(page, "Test connection").click();
  await expect.poll(() => silent.asked).not.toEqual([]);
  await page.getByLabel("Address").fill(model.url);
  await button(page, "Test connection").click();
  await expect(page.getByRole("alert")).toContainText("did not accept the key");
  await expectAccessible(page);
  await page.getByLabel("API key").fill(` ${model.key} `);
  await button(page, "Test connection").click();
  await expect(page.getByRole("alert")).toHaveText("Connected. It offers 3 models.");
  await button(page, "Continue").click();

  await expect(page.getByText("~/project")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Change folder…").click();
  await page.getByLabel("Path").fill("~/nowhere");
  await button(page, "Choose this folder").click();
  await expect(page.getByRole("alert")).toContainText("does not exist");
  await page.getByLabel("Path").fill("~/work");
  await page.keyboard.press("Enter");
  await button(page, "site").click();
  await expect(page.getByLabel("Path")).toHaveValue(join(scratch, "work", "site"));
  await expectAccessible(page);
  await button(page, "Choose this folder").click();
  await button(page, "Start working here").click();

  await expect(button(page, "Folder: site")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Fix a failing test").click();
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText("Done.");
  expect((await model.request(0)).system).toContain(join(scratch, "work", "site"));
});
