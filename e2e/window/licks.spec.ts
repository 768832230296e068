import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, send } from "../support/window.ts";

test.beforeEach(async ({ user }) => {
  await mkdir(join(user.home, "licks/webhooks"), { recursive: true });
  await writeFile(join(user.home, "settings.json"), '{"webhookPort": 0}');
});

const card = (page, title) => conversation(page).getByRole("article", { name: `Lick: ${title}` });
const dialog = (page, name) => page.getByRole("dialog", { name, exact: true });

test("a watch made in the form wakes the cone with a card, and the log leads to its run and replays it", async ({
  page,
  host,
  folder,
}) => {
  await button(page, "Licks").click();
  await button(page, "New watch").click();
  const form = dialog(page, "New watch");
  await form.getByLabel("Name").fill("My notes");
  await form.getByLabel("Files").fill("**/*.md");
  await form.getByLabel("Task").fill("Tidy <b>them</b>");
  await form.getByLabel("Quiet for").fill("5");
  await button(form, "Create").click();
  await expect(form.getByRole("alert")).toHaveText("“Quiet for” takes milliseconds, from 100 to 60000.");
  await expectAccessible(page);
  await form.getByLabel("Quiet for").fill("500");
  await form.getByLabel("Ignore what is removed").check();
  await button(form, "Create").click();
  await expect(form).toBeHidden();
  await expect(page.getByRole("listitem", { name: "my-notes" })).toContainText("~/project **/*.md");
  expect(JSON.parse(await readFile(join(host.home, "licks/watches/my-notes.json"), "utf8"))).toMatchObject({
    path: "~/project",
    removals: false,
    target: "cone:Cone",
  });

  await Promise.all(["a", "b", "c", "d"].map((name) => writeFile(join(folder, `${name}.md`), name)));
  await page.getByRole("tab", { name: "Log" }).click();
  const logged = page.getByRole("listitem", { name: "lk-1" });
  await expect(logged).toContainText("ran");
  await button(logged, "Replay").click();
  await expect(page.getByRole("listitem", { name: "lk-2" })).toContainText("ran");
  await expectAccessible(page);
  await button(logged, "Show its run").click();

  const first = card(page, "Watch my-notes").first();
  await expect(first).toContainText(/fswatch\s*4 changes.*Tidy <b>them<\/b>/);
  await expect(first).toContainText(`changed ${join(folder, "a.md")}`);
  await button(first, "4 lines").click();
  await expect(first).not.toContainText("a.md");

  await button(page, "Rewind").last().click();
  await button(page.getByRole("dialog"), "Rewind").click();
  await button(page, "Let licks run").click();
  await expect(button(page, "Let licks run")).toBeHidden();
  await writeFile(join(folder, "e.md"), "e");
  await expect(card(page, "Watch my-notes").last()).toContainText("e.md");
});

test("the page follows the files, says schedules in words, and pauses, edits and deletes them", async ({
  page,
  host,
}) => {
  const crontab = join(host.home, "licks/crontab");
  await button(page, "Licks").click();
  await writeFile(crontab, "# mine\n30 9 29 FEB * brief Write it\n");
  await writeFile(join(host.home, "licks/webhooks/ci.json"), "{}");
  const brief = page.getByRole("listitem", { name: "brief" });
  await expect(brief).toContainText(/At 9:30 AM, on day 29 of the month, only in February · next Feb 29/);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy the URL of ci").click();
  await expect(button(page, "Copied")).toBeVisible();
  const url = await page.evaluate(() => navigator.clipboard.readText());
  expect((await fetch(url, { method: "POST" })).status).toBe(202);

  await button(brief, "Pause brief").click();
  await expect(brief).toContainText("Paused");
  await button(brief, "Fire now").click();
  await button(brief, "Actions for brief").click();
  await page.getByRole("menuitem", { name: "Edit…" }).click();
  await button(page, "Weekdays").click();
  await button(page, "Save").click();
  await expect(brief).toContainText("Monday through Friday");
  expect(await readFile(crontab, "utf8")).toBe("# mine\n0 9 * * MON-FRI brief cone:Cone Write it\n");
  await expectAccessible(page);

  await button(brief, "Actions for brief").click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await button(page, "Delete").click();
  await expect(brief).toBeHidden();
  await button(dialog(page, "Licks"), "Close").click();
  await expect(card(page, "Schedule brief")).toContainText("Write it");
});

test("a pending lick's card holds the agent's attempt and the user's decision", async ({ page, host, model }) => {
  await host.run("cones", "new", "Other");
  const content = "@yearly job cone:Other Do this";
  model.script(
    { calls: [{ name: "write", input: { path: join(host.home, "licks/crontab"), content } }] },
    { calls: [{ name: "lick_confirm", input: { lick_id: "lk-1" } }] },
    { calls: [{ name: "bash", input: { command: "sleep 600", background: true } }] },
  );
  await send(page, "Set it up");
  const asking = card(page, 'Allow the schedule "job"?');
  await expect(asking).toContainText(/Warning.*Message: Do this.*lick_confirm was refused: Only the user/s);
  await expect(conversation(page)).toContainText('The schedule "job" was added');
  await expectAccessible(page);
  await button(asking, "Confirm").click();
  await expect(asking).toContainText("You confirmed it");
  await expect(button(conversation(page), "Confirm")).toHaveCount(0);

  await button(page, "Licks").click();
  await button(page, "End job-1").click();
  await expect(button(page, "End job-1")).toBeHidden();
});
