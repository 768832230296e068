import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { act, dialog, results, using } from "../support/screen.ts";
import { button, composer, conversation, expectAccessible, held, replies, send, UNTIL_GO } from "../support/window.ts";

/** Has the model take these steps in one turn, and returns what each gave it. */
async function play(page, model, steps, meanwhile = async () => {}) {
  const end = Promise.withResolvers<void>();
  model.script(...steps, () => {
    end.resolve();
    return { text: "That is all." };
  });
  await send(page, "Go on");
  await meanwhile();
  await end.promise;
  return results(model).slice(-steps.length);
}

test.beforeEach(async ({ user }) => {
  await mkdir(join(user.home, "licks/webhooks"), { recursive: true });
  await writeFile(join(user.home, "settings.json"), '{"webhookPort": 0}');
});

test("the model opens the Licks page, fills in a schedule and highlights it, and must ask to delete it", async ({
  page,
  host,
  model,
}) => {
  const crontab = join(host.home, "licks/crontab");
  await writeFile(crontab, Array.from({ length: 9 }, (_, n) => `0 0 29 FEB * a-${n} Wait\n`).join(""));
  const thinking = held("");
  const pointer = page.locator(".agent-pointer");
  const brief = page.getByRole("listitem", { name: "brief" });
  const [, opened, wrong, form, filled, created] = await play(
    page,
    model,
    [
      using("load_tools", { group: "screen" }),
      using("navigate", { page: "licks" }),
      act(["new schedule"], ["fill", { name: "brief", schedule: "often" }], ["submit"], ["close"]),
      act(["fill", { agent: "other" }]),
      {
        ...act(["fill", { schedule: "0 1 * * *" }], ["fill", { schedule: "30 8 29 FEB *", message: "Brief me" }]),
        ...thinking.step,
      },
      act(["submit"]),
      using("highlight", { target: "#brief" }),
    ],
    async () => {
      await model.request(4);
      await expect(pointer).toBeVisible();
      await expect(pointer).toHaveAttribute("data-resting");
      await page.keyboard.press("Control+k");
      await expect(pointer).toBeHidden();
      await page.keyboard.press("Escape");
      await expect(pointer).toBeVisible();
      thinking.release();
    },
  );
  expect(opened).toMatch(/^Page: Licks\nTo set one up.*### Schedules \{#schedules\}.*new schedule: New schedule/s);
  expect(wrong).toMatch(/^Stopped at step 3 of 4: .*\[field "When" = "often"\]/s);
  expect(form).toContain('Unrecognized key: "agent"');
  expect(filled).toContain('+ [field "When" = "30 8 29 FEB *"]');
  expect(filled).not.toContain("0 1 * * *");
  expect(created).toMatch(/\{#brief\} brief wakes Cone At 8:30 AM/);
  expect(await readFile(crontab, "utf8")).toContain("30 8 29 FEB * brief cone:Cone Brief me\n");
  await expect(brief).toHaveAttribute("data-ringed");
  await expect(brief).toBeInViewport({ ratio: 1 });
  await expect(pointer).toHaveCount(0);

  const [first, ...later] = model.requests.slice(1);
  for (const { system, tools } of later) expect([system, tools]).toEqual([first.system, first.tools]);
  expect(first.system).toContain('Chat (rail=true, theme="system")');

  await button(dialog(page, "Licks"), "Close").click();
  await expect(conversation(page)).not.toContainText("theme=");
  await page.emulateMedia({ reducedMotion: "reduce" });
  const [, deleted, sorted, back, themed] = await play(
    page,
    model,
    [
      using("navigate", { page: "licks" }),
      act(["delete schedule brief"], ["confirm"], ["tab", "log"]),
      using("navigate", { page: "usage" }),
      using("go_back"),
      act(["close"], ["theme", "light"], ["theme", "dark"]),
    ],
    async () => {
      const card = dialog(page, "Delete brief?").getByRole("region", { name: "Delete the schedule brief?" });
      await expect(button(card, "Allow once")).toBeEnabled();
      await expect(pointer).toHaveCount(0);
      expect(await readFile(crontab, "utf8")).toContain("brief");
      await expectAccessible(page);
      await button(card, "Allow once").press("Enter");
      expect(await page.locator("#composer").evaluate((field) => field.matches(":focus"))).toBe(false);
    },
  );
  expect(deleted).toMatch(/^Done.*No events yet/s);
  expect(await readFile(crontab, "utf8")).not.toContain("brief");
  expect(sorted).toContain("sort models: Sort models by");
  expect(back).toContain('[tab "Log" selected]');
  expect(themed).toMatch(/^Done\.\nPage: Chat/);
  expect(themed).not.toContain("That is all");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("the model can neither approve its own request nor read a key, and reads the terminal only when allowed", async ({
  page,
  host,
  model,
}) => {
  const key = model.env.ANTHROPIC_API_KEY;
  await host.run("cones", "new", "Other");
  await host.run("cones", "use", "Cone");
  await writeFile(
    join(host.home, "licks/webhooks/ci.json"),
    JSON.stringify({ secret: "hunter2", message: `Use ${key} at https://hooks.example.com/T0/s3cret` }),
  );
  const content = "@yearly job cone:Other Do this";
  const typing = held("");
  const given = await play(
    page,
    model,
    [
      using("write", { path: join(host.home, "licks/crontab"), content }),
      using("navigate", { page: "licks" }),
      act(["Allow"]),
      act(["edit schedule job"], ["submit"]),
      act(["close"], ["edit webhook ci"]),
      using("navigate", { page: "settings", tab: "Budgets" }),
      act(["Save budgets"]),
      act(["tab", "Providers"]),
      { ...using("read_screen"), ...typing.step },
      using("read_state"),
      using("highlight", { target: "API key" }),
      using("navigate", { page: "chat" }),
    ],
    async () => {
      await model.request(8);
      await button(page, "Add a provider").click();
      await page.getByLabel("Address").fill("pasted-in-the-wrong-field");
      await page.getByLabel("API key").fill("typed-but-unsaved");
      typing.release();
    },
  );
  const [, licks, allow, resave, hook, , budget, , providers, , , leave] = given;
  expect(licks).toMatch(/Waits for your yes.*\[button "Allow"\]/);
  expect(allow).toMatch(/No action on screen is named "Allow". The actions are: .*new schedule/);
  expect(resave).toContain("Only the user can do this: it would wake another agent");
  expect(resave).not.toContain("fill:");
  expect(hook).toMatch(/Use \[masked key \w+\] at https:\/\/hooks.example.com\/…/);
  expect(budget).toContain("The actions are: theme, tab, close.");
  expect(providers).toContain('[field "API key" (never read)]');
  expect(providers).not.toContain("Save budgets");
  expect(leave).toContain('The user has typed in "Settings"');
  for (const secret of [key, "hunter2", "s3cret", "/hooks/ci", "pasted-in", "typed-but"])
    expect(given.join("\n")).not.toContain(secret);
  await expect(page.getByLabel("API key")).toHaveAttribute("data-ringed");
  expect((await host.run("pending")).stdout).toContain('The schedule "job" stays paused');

  await page.getByRole("tab", { name: "Appearance" }).click();
  await page.getByLabel("Ring what it points out").uncheck();
  await button(dialog(page, "Settings"), "Close").click();
  await page.keyboard.press("Control+j");
  const terminal = page.getByRole("region", { name: "Terminal" });
  await expect(terminal.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("echo only-$((6*7))\n");
  await expect(terminal).toContainText("only-42");
  const reading = using("read_screen", { section: "terminal" });
  const [ring, chat, denied, allowed] = await play(
    page,
    model,
    [using("highlight", { target: "Licks" }), using("read_screen"), reading, reading],
    async () => {
      await button(page, "Deny").last().click();
      await expect.poll(() => results(model).at(-1)).toContain("denied");
      await button(page, "Allow once").click();
    },
  );
  expect(ring).toContain("switched highlighting off");
  expect(chat).toMatch(/\[button "Model: .*The terminal is open/s);
  expect(chat + denied).not.toMatch(/only-42|Go on|Confirm/);
  expect(allowed).toContain("only-42");
  await expect(replies(page).last()).toContainText("That is all.");
});

test("the palette runs what is on screen, opens pages and goes to cones, by keyboard alone", async ({ page, host }) => {
  await host.run("cones", "new", "Research");
  await host.run("cones", "use", "Cone");
  await send(page, "Spend something");
  await expect(replies(page)).toHaveText(/Done/);
  const palette = dialog(page, "Command palette");
  async function open() {
    await page.keyboard.press("Control+k");
    await expect(palette.getByRole("combobox")).toBeFocused();
  }
  async function choose(typed, label) {
    await open();
    await page.keyboard.type(typed);
    await expect(palette.getByRole("option", { selected: true })).toContainText(label);
    await page.keyboard.press("Enter");
    await expect(palette).toBeHidden();
  }

  await choose("usa", "Usage");
  await expect(page.getByRole("table", { name: "By model" })).toBeVisible();
  await choose("models tok", "Sort models by: Tokens");
  await expect(page.getByRole("table", { name: "By model" }).locator("[aria-sort]")).toHaveText("Tokens");
  await open();
  await expect(palette).not.toContainText("New schedule");
  await expectAccessible(page);
  await page.keyboard.type("zzz");
  await expect(palette.getByRole("status")).toContainText("Nothing matches “zzz”");
  await page.keyboard.press("Escape");
  await expect(palette).toBeHidden();
  await expect(dialog(page, "Usage")).toBeVisible();

  await choose("licks", "Licks");
  await expect(button(page, "New schedule")).toBeVisible();
  await choose("new sch", "New schedule");
  await expect(page.getByLabel("Name")).toBeFocused();
  await choose("budgets", "Settings: Budgets");
  await expect(page.getByRole("tab", { name: "Budgets", selected: true })).toBeVisible();
  await open();
  await palette.getByRole("option", { name: "Theme: Dark" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(dialog(page, "Settings")).toBeVisible();
  await choose("resea", "Research");
  await expect(page).toHaveTitle("Research · Parlor");
  await choose("usa", "Usage");
  await page.keyboard.press("Control+1");
  await expect(page).toHaveTitle("Cone · Parlor");
  await expect(composer(page)).toBeVisible();
  await composer(page).dispatchEvent("keydown", { key: "л", code: "KeyK", ctrlKey: true });
  await expect(palette).toBeVisible();
  await page.keyboard.press("Control+/");
  await expect(dialog(page, "Keyboard shortcuts")).toContainText(/Command palette\s*Ctrl\+K/);
});

test("the cone gives way to typing, does nothing after Stop, and reads no note, attachment, panel or command", async ({
  page,
  folder,
  host,
  model,
}) => {
  const thinking = held("");
  model.script(
    { ...using("navigate", { page: "usage" }), ...thinking.step },
    {
      calls: [...using("navigate", { page: "licks" }).calls, ...using("bash", { command: UNTIL_GO }).calls],
    },
  );
  await send(page, "Go on");
  // A key from the far future is typing that never pauses, however slow the machine, until Enter.
  await page.evaluate(() =>
    dispatchEvent(Object.defineProperty(new KeyboardEvent("keydown", { key: "a" }), "timeStamp", { value: 1e12 })),
  );
  thinking.release();
  expect((await model.request(1)).messages.at(-1).text).toContain("The user is typing");
  await expect(conversation(page)).toContainText("licks");
  await page.keyboard.press("Escape");
  await expect(conversation(page)).toContainText("Stopped");
  expect(await play(page, model, [using("read_screen")])).toEqual([expect.stringMatching(/^Page: Chat/)]);

  await writeFile(join(folder, "plans.txt"), "quince jam");
  await host.run("send", "--attach", join(folder, "plans.txt"), "See this");
  const looking = held("");
  const steps = [{ ...using("read_screen"), ...looking.step }, act(["close"])];
  const [viewed] = await play(page, model, steps, async () => {
    await conversation(page)
      .getByRole("button", { name: /plans.txt/ })
      .click();
    await expect(dialog(page, "plans.txt")).toContainText("quince");
    looking.release();
  });
  expect(viewed).toMatch(/^Page: plans.txt/);

  const job = using("bash", { command: `TOKEN=quince; ${UNTIL_GO}`, background: true });
  model.script(using("remember", { text: "Likes quince" }), job, { text: "Noted in `plans.txt`." });
  await send(page, "Note it");
  await replies(page).getByRole("link", { name: "plans.txt" }).click();
  await expect(page.getByRole("complementary", { name: "Preview" })).toContainText("quince");
  const [panel, closed, licks, notes] = await play(page, model, [
    using("read_screen"),
    act(["close panel"]),
    using("navigate", { page: "licks" }),
    using("navigate", { page: "settings", tab: "Memory" }),
  ]);
  expect(
    model.requests
      .at(-1)
      .messages.map(({ text }) => text)
      .join(),
  ).toContain('Chat (panel="Preview",');
  expect(closed).toContain("- Action close panel");
  await expect(dialog(page, "Settings")).toContainText("Likes quince");
  expect(licks).toContain("Running in the background");
  expect(viewed + panel + licks + notes).not.toContain("quince");
});
