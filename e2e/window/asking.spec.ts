import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "../support/fixtures.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { button, composer, conversation, expectAccessible, held, said, send } from "../support/window.ts";

const calls = (name, input) => ({ calls: [{ name, input }] });
const answered = (page) => conversation(page).getByRole("article", { name: "Question and answer" });
const heard = async (model, request) =>
  (await model.request(request)).messages.findLast(({ role }) => role === "result").text;

async function pressArmed(control) {
  await expect(control).toBeEnabled();
  await control.press("Enter");
}

const ORDER = {
  title: "The order for Friday",
  fields: [
    { name: "tubs", label: "Tubs", type: "number", min: 1, max: 40 },
    { name: "day", label: "Delivery", type: "date" },
    { name: "size", label: "Size", type: "choice", choices: ["Small", "Medium", "Large"], default: "Medium" },
    { name: "cones", label: "With cones", type: "yes_no" },
    { name: "menu", label: "Menu", type: "file" },
    { name: "remark", label: "Remark", type: "text", required: false },
  ],
};

test("a question and a form are answered by keyboard, and half an answer outlasts another cone and a crash", async ({
  page,
  model,
  host,
  folder,
}) => {
  writeFileSync(join(folder, "menu.txt"), "");
  await host.run("cones", "new", "Other");
  await host.run("cones", "use", "cone");
  const question = { question: "Which flavours?", choices: ["Mint", "Ube", "Fig"], multiple: true };
  model.script(
    calls("ask_user", question),
    calls("ask_form", ORDER),
    calls("ask_user", { question: "Anything else?" }),
  );
  await send(page, "Order ice cream.");
  const own = page.getByRole("textbox", { name: "Your answer" });
  await page.getByRole("checkbox", { name: "Ube" }).press("Space");
  await own.fill("and a little lemon");
  await page.keyboard.press("ControlOrMeta+2");
  await expect(own).toBeHidden();
  await page.keyboard.press("ControlOrMeta+1");
  await expect(own).toHaveValue("and a little lemon");
  await host.kill();
  await host.start();
  await page.reload();
  await expect(page.getByRole("checkbox", { name: "Ube" })).toBeChecked();
  await expect(button(page, "Answer")).toBeEnabled();
  await own.press("Enter");
  expect(await heard(model, 1)).toBe("The user chose: Ube\nThe user added: and a little lemon");

  await pressArmed(button(page, "Submit"));
  await expect(page.getByLabel("Tubs")).toBeFocused();
  await page.keyboard.type("41");
  await expect(page.getByRole("alert").first()).toHaveText("It must be from 1 to 40.");
  await expect(page.getByText("from 1 to 40")).toHaveCount(1);
  await expect(page.getByRole("alert").first()).toBeInViewport();
  await expectAccessible(page);
  await page.getByLabel("Tubs").fill("12");
  await page.getByLabel("Delivery").press("1");
  await page.getByLabel("Tubs").press("Enter");
  await expect(page.getByLabel("Delivery")).toBeFocused();
  await page.getByLabel("Delivery").fill("2027-01-08");
  await page.getByRole("radio", { name: "No" }).press("Space");
  await page.getByRole("textbox", { name: "Menu" }).fill("nowhere.txt");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Menu: There is no file");
  await button(page, "Browse for Menu").press("Enter");
  await button(page, "menu.txt").press("Enter");
  await pressArmed(button(page, "Submit"));
  const values = { tubs: 12, day: "2027-01-08", size: "Medium", cones: false, menu: join(folder, "menu.txt") };
  expect(JSON.parse(await heard(model, 2))).toEqual(values);

  await pressArmed(button(page, "Dismiss"));
  await expect(button(page, /^Worked/)).toBeVisible();
  await expect(composer(page)).toBeFocused();
  await expect(answered(page)).toHaveText([
    /^Which flavours\?\s*Ubeand a little lemon$/,
    /^The order for FridayTubs12.*With conesNo/,
    "Anything else?You dismissed it",
  ]);
  await button(page, /^Worked/).click();
  await expect(button(conversation(page), /^Ask/)).toHaveCount(0);

  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("little lemon");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.locator("[aria-current=location]")).toContainText("Which flavours?");
});

test("what needs the user is listed from every cone, and a scoop's question is answered by command", async ({
  page,
  model,
  host,
}) => {
  await host.run("cones", "new", "Broken");
  await host.run("cones", "new", "Shop");
  await host.run("cones", "use", "cone");
  model.script({ error: { status: 402, message: "No credit." } });
  await host.run("send", "--to", "Broken", "Go.");
  const asked = [
    calls("ask_user", { question: "Which flavours?", choices: ["Mint", "Ube", "Fig"], multiple: true }),
    calls("ask_form", { ...ORDER, fields: ORDER.fields.slice(0, 4) }),
  ];
  const step = (request) => (scoopOf(request) && asked.shift()) || { text: "Noted." };
  model.script(calls("scoop_scoop", { name: "Buyer", prompt: "Order" }), step, step, step, step);
  await host.run("send", "--to", "Shop", "Go.");

  await expect(page.getByRole("region", { name: "A scoop asks" })).toContainText("Which flavours?");
  await button(page, "Needs you 2").press("Enter");
  const rows = page.getByRole("dialog", { name: "Needs you" }).getByRole("listitem");
  await expect(rows).toHaveText([/^Buyer has a question in ShopWhich flavours\?/, /^Broken has failed/]);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: "Fig" })).toBeVisible();
  await button(page, "Needs you 2").press("Enter");
  await rows.first().getByRole("button").press("Enter");
  await expect(composer(page)).toBeFocused();

  const { stdout } = await host.run("pending");
  expect(stdout).toMatch(/│ 3\. Fig\n.*parlor retry --to cone-2/s);
  expect(await host.run("answer", "ask-1", "1,4")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 to 3"),
  });
  expect((await host.run("answer", "ask-1", "fig", "1")).stdout).toContain("Chose: Mint\nChose: Fig");
  await expect(page.getByLabel("Tubs")).toBeVisible();
  expect(await host.run("answer", "ask-2", '{"tubs": 0, "day": "2027-01-08", "cones": true}')).toMatchObject({
    code: 1,
    stderr: "Tubs: It must be from 1 to 40.\n",
  });
  await host.run("answer", "ask-2", "Tubs=3", "day=2027-01-08", "size=3", "cones=y");
  await expect(answered(page).last()).toContainText("Tubs3Delivery2027-01-08SizeLargeWith conesYes");
  await expect(button(page, "Needs you 1")).toBeVisible();
});

test("the end of a long run is notified once no tab is in front, until the user writes again", async ({
  page,
  context,
  model,
  host,
  shell,
}) => {
  test.skip(shell === "electron", "The desktop app notifies from its host.");
  // A headless browser shows none, and has every tab in front.
  await context.addInitScript(() => {
    Object.assign(window, { notices: [], isAway: false });
    document.hasFocus = () => !window.isAway;
    window.Notification = class {
      static permission = "granted";
      close = () => Object.assign(this, { closed: true });
      constructor(title, { body }) {
        window.notices.push(Object.assign(this, { title, body }));
      }
    };
  });
  const leave = (tab) => tab.evaluate(() => Object.assign(window, { isAway: true }).dispatchEvent(new Event("blur")));
  const notices = () => page.evaluate(() => window.notices.map(({ close, onclick, ...notice }) => notice));
  const { promise: bothOpen, resolve } = Promise.withResolvers();
  const asking = () => bothOpen.then(() => calls("ask_user", { question: "By size?" }));
  model.script(held("Sorting").step, asking, { text: "**Sorted** at last." });
  await send(page, "Sort them.");
  await expect(conversation(page)).toContainText("Sorting");
  await host.kill();
  new Database(join(host.home, "private/parlor.db")).exec("UPDATE inputs SET at = at - 60000").close();
  await host.start();

  const other = await context.newPage();
  await Promise.all([page.reload(), other.goto(host.url)]);
  for (const tab of [page, other]) await expect(said(tab)).toHaveCount(1);
  await leave(page);
  resolve();
  await expect(button(page, "Dismiss")).toBeEnabled();
  await leave(other);
  await host.run("answer", "ask-1", "Yes");
  await expect.poll(notices).toEqual([{ title: "Cone has finished", body: "Sorted at last." }]);
  await send(page, "Thanks.");
  await expect.poll(notices).toMatchObject([{ closed: true }]);
});

test("/refine ends in a diff, which is accepted, and rolled back around the user's own edit", async ({
  page,
  model,
  host,
}) => {
  const grounds = { why: "The first attempt used npm.", evidence: "we use pnpm" };
  const operations = [
    { target: "instructions", action: "add", text: "Install with pnpm, never npm.", ...grounds },
    { target: "skill", action: "add", name: "release", description: "Cuts a release", text: "Bump, tag.", ...grounds },
  ];
  model.script({ text: "Sorry." }, calls("refine", { summary: "Prefer pnpm", operations }));
  await send(page, "No, we use pnpm here.");
  await expect(conversation(page)).toContainText("Sorry.");
  await send(page, "/refine the installs");
  expect((await model.request(1)).messages.at(-1).text).toContain("Above all: the installs");
  const card = page.getByRole("region", { name: "Accept this refinement?" });
  await expect(card).toContainText("+Install with pnpm, never npm.");
  await expect(card).toContainText("You: No, we use pnpm here.");
  await send(page, "Something else first.");
  await expect(card, "a proposal that was passed over makes room for later replies").toBeHidden();
  await button(page, "Still to decide · Prefer pnpm").press("Enter");
  await expect(button(card, "Accept")).toBeEnabled();
  await expectAccessible(page);
  await pressArmed(button(card, "Accept"));
  await button(page, "You accepted: Prefer pnpm").press("Enter");
  const skill = join(host.home, "skills/release/SKILL.md");
  expect(readFileSync(skill, "utf8")).toContain("Bump, tag.");

  await button(page, "All refinements…").press("Enter");
  const instructions = page.getByRole("textbox", { name: "Standing instructions" });
  await instructions.fill("Install with pnpm, never npm.\nBe brief.");
  await button(page, "Save").press("Enter");
  await button(page, /^Prefer pnpm/).press("Enter");
  await expectAccessible(page);
  await button(page, "Roll back").press("Enter");
  await expect(instructions).toHaveValue("Be brief.");
  expect(existsSync(skill)).toBe(false);
  const [listed, again] = await Promise.all([host.run("refinements"), host.run("refinements", "rollback", "1")]);
  expect(listed.stdout).toMatch(/^1 .* rolled back {2}Prefer pnpm\n$/);
  expect(again).toMatchObject({ code: 1, stderr: "Refinement 1 was already rolled back.\n" });
});
