import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { openTerminal, runInTerminal, terminalIsReady, terminalPanel, terminalScreen } from "../support/terminal.ts";
import { button, composer, expectAccessible, held, replies, send } from "../support/window.ts";

test("Mod+J opens a shell in the cone's folder, whose keys never reach the cone", async ({ page, model, folder }) => {
  const reply = held("Still at it.");
  model.script(reply.step);
  await send(page, "Work");
  await expect(replies(page)).toContainText("Still at it.");
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  expect(await fetched()).not.toContain("emulator");

  await page.keyboard.press("ControlOrMeta+J");
  await terminalIsReady(page);
  expect(await fetched()).toContain("emulator");
  await runInTerminal(page, 'echo "in $PWD."; stty raw; echo raw-$?; head -c 3 | od -An -tx1; stty sane');
  await expect(terminalScreen(page)).toContainText(`in ${folder}.`);
  await expect(terminalScreen(page)).toContainText("raw-0");
  for (const key of ["Escape", "Control+B", "Control+N"]) await page.keyboard.press(key);
  await expect(terminalScreen(page)).toContainText("1b 02 0e");
  await expect(button(page, "Stop")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectAccessible(page);

  await page.keyboard.press("ControlOrMeta+J");
  await expect(terminalPanel(page)).toBeHidden();
  await expect(composer(page)).toBeFocused();
  reply.release();
});

test("tabs keep their own shells, the panel resizes them, and the last exit closes it", async ({ page }) => {
  await openTerminal(page);
  await runInTerminal(page, "NAME=first; sleep 600");
  await button(page, "New terminal").click();
  await expect(button(page, /Terminal 2/)).toHaveAttribute("aria-current", "true");
  await terminalIsReady(page);
  await runInTerminal(page, 'before=$(stty size); echo "[$NAME]"');
  await expect(terminalScreen(page)).toContainText("[]");

  const lines = terminalScreen(page).locator("> div");
  const linesBefore = await lines.count();
  await page.getByRole("separator", { name: "Height of the terminal" }).press("End");
  await expect.poll(() => lines.count()).toBeGreaterThan(linesBefore);
  await terminalPanel(page).locator(".xterm-screen:visible").click();
  await runInTerminal(page, "echo size $(stty size)");
  await expect(terminalScreen(page)).toContainText(`size ${await lines.count()} `);

  await button(page, "Close terminal 2").click();
  await expect(button(page, "Terminal 1: sleep")).toHaveAttribute("aria-current", "true");
  await terminalIsReady(page);
  await page.keyboard.press("Control+C");
  await runInTerminal(page, 'echo "[$NAME]"');
  await expect(terminalScreen(page)).toContainText("[first]");
  await runInTerminal(page, "exit");
  await expect(terminalPanel(page)).toBeHidden();
});

test("scrollback and a full-screen program survive a reload, and a second window shares them", async ({
  page,
  host,
  shell,
}) => {
  await openTerminal(page);
  await runInTerminal(
    page,
    "seq -f line-%g 500; printf '\\033[?1049h\\033[3;9H%s-screen' full; read a; printf '\\033[?1049l'",
  );
  await expect(terminalScreen(page)).toContainText("full-screen");
  await page.reload();
  await expect(terminalScreen(page).locator("> div").nth(2)).toHaveText("full-screen");
  await terminalPanel(page).locator(".xterm-screen").click();
  await page.keyboard.press("Enter");
  await expect(terminalScreen(page)).toContainText("line-500");
  for (let pages = 0; pages < 3; pages++) await page.keyboard.press("Shift+PageUp");
  await expect(terminalScreen(page)).toContainText("line-460");
  if (shell === "electron") return;

  const second = await page.context().newPage();
  await second.goto(host.url);
  await expect(terminalScreen(second)).toContainText("line-500");
  await terminalPanel(second).locator(".xterm-screen").click();
  // Were the windows to answer this question too, the line that is read next would hold their answers.
  await runInTerminal(second, "printf '\\033[6n'; read -d R a; echo asked-$?; read b; echo \"then[$b]\"");
  await expect(terminalScreen(second)).toContainText("asked-0");
  await runInTerminal(page, "typed");
  for (const window of [page, second]) await expect(terminalScreen(window)).toContainText("then[typed]");
});

test("the window stays live under endless output, and Ctrl-C ends it", async ({ page, model }) => {
  await openTerminal(page);
  await runInTerminal(page, "yes flooding-$$");
  await expect(terminalScreen(page)).toContainText(/flooding-\d/);
  model.script({ text: "I can hear you." });
  await send(page, "Hello?");
  await expect(replies(page)).toContainText("I can hear you.");
  await terminalPanel(page).locator(".xterm-screen").click();
  await page.keyboard.press("Control+C");
  await runInTerminal(page, "echo calm-$((1 + 1))");
  await expect(terminalScreen(page)).toContainText("calm-2");
});

test("it follows the theme, copies, pastes and opens links", async ({ page, model, shell }) => {
  await openTerminal(page);
  await expect(terminalScreen(page)).toHaveCSS("color", "rgb(51, 36, 28)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(terminalScreen(page)).toHaveCSS("color", "rgb(242, 232, 220)");

  await runInTerminal(page, `clear; echo straw''berry; echo ${model.url}/link`);
  await expect(terminalScreen(page)).toContainText(/^strawberry/);
  const screen = terminalPanel(page).locator(".xterm-screen");
  await screen.dblclick({ position: { x: 20, y: 8 } });
  await page.keyboard.press("ControlOrMeta+C");
  await page.keyboard.insertText("echo pasted-");
  await page.keyboard.press(process.platform === "darwin" ? "Meta+V" : "Control+Shift+V");
  await expect(terminalScreen(page)).toContainText("pasted-strawberry");
  if (shell === "electron") return;

  await page.context().route(`${model.url}/link`, (route) => route.fulfill({ body: "Linked." }));
  await screen.hover({ position: { x: 40, y: 26 } });
  await expect(page.getByTitle(`opens ${model.url}/link`)).toBeVisible();
  const opened = page.context().waitForEvent("page");
  await screen.click({ position: { x: 40, y: 26 }, modifiers: ["ControlOrMeta"] });
  await expect(await opened).toHaveURL(`${model.url}/link`);
});

test("its commands reach this host without Node or a token, and it ends with a killed host", async ({
  page,
  host,
  scratch,
  folder,
}) => {
  await writeFile(join(scratch, ".bashrc"), "export PATH=/nowhere PARLOR_HOME=/elsewhere");
  await openTerminal(page);
  await runInTerminal(page, "cost --json > cost.json; models > models.txt; echo $$ > pid; echo ended-$?");
  await expect(terminalScreen(page)).toContainText("ended-0");
  expect(JSON.parse(await readFile(join(folder, "cost.json"), "utf8"))).toHaveProperty("totalUsd");
  expect(await readFile(join(folder, "models.txt"), "utf8")).toContain("anthropic/claude-opus-5-6");

  await runInTerminal(page, "trap '' HUP; echo deaf-$?; while :; do read a; done");
  await expect(terminalScreen(page)).toContainText("deaf-0");
  const pid = Number(await readFile(join(folder, "pid"), "utf8"));
  await host.kill();
  await expect(() => expect(() => process.kill(pid, 0)).toThrow()).toPass();
  await host.start();
  await expect(terminalPanel(page)).toBeHidden();
});
