import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { startSite, webFetch } from "../support/site.ts";
import { button, composer, conversation, expectAccessible, held, replies, send } from "../support/window.ts";

const bash = (command, more = {}) => ({ calls: [{ name: "bash", input: { command, ...more } }] });
const card = (page) => conversation(page).getByRole("region");

async function chooseMode(page, name) {
  await button(page, /^Mode: /).click();
  await page.getByRole("menuitemradio", { name }).click();
}

async function openPermissions(page) {
  await button(page, "Settings").click();
  await page.getByRole("tab", { name: "Permissions" }).click();
}

test("a card hides nothing, leaves typing alone, and parked across kill -9 runs exactly once", async ({
  page,
  model,
  host,
  folder,
}) => {
  const reply = held("One moment.");
  model.script({ ...reply.step, ...bash("echo ran >> count # \u202Eelbisiv\u200B", { unsandboxed: true }) });
  await send(page, "Count.");
  await composer(page).pressSequentially("half a thou");
  reply.release();
  await expect(card(page)).toContainText("echo ran >> count # ‹U+202E›elbisiv‹U+200B›");
  await expect(card(page)).toContainText("None of Parlor’s protections hold");
  await page.keyboard.type("ght");
  await expect(composer(page)).toHaveValue("half a thought");
  await composer(page).clear();
  await expect(button(page, "Allow once")).toBeEnabled();
  await page.keyboard.press("Enter");
  await card(page).getByRole("textbox").press("Enter");
  await expect(button(page, /^Run echo.*waiting for you/)).toBeVisible();
  await expect(conversation(page).getByText(/^Waiting for you/)).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("img", { name: "1 question for you" })).toBeVisible();
  await expectAccessible(page);

  await host.kill();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await host.start();
  await expect(page.getByText("Reconnecting…")).toBeHidden();
  expect(existsSync(join(folder, "count"))).toBe(false);
  await button(page, "Allow once").click();
  await expect(replies(page).last()).toHaveText("Done.");
  await expect(conversation(page)).toContainText("Resumed after a restart");
  await expect(conversation(page)).not.toContainText("do not repeat");
  await expect(composer(page)).toBeFocused();
  expect(readFileSync(join(folder, "count"), "utf8")).toBe("ran\n");
  await button(page, /^Worked/).click();
  await expect(button(page, "You allowed it once")).toBeVisible();
});

test("Always names its scope and is revoked in Settings, and a denial carries its note", async ({ page, model }) => {
  const online = bash("echo online", { network: true });
  model.script(online, bash("echo again", { network: true }), { text: "Both ran." }, online, held("Understood.").step);
  await send(page, "Go online.");
  await button(page, "Always allow").click();
  await expect(page.getByRole("menuitem")).toHaveText([
    "This exact command with the network",
    "The network for all commands",
  ]);
  await page.getByRole("menuitem").last().click();
  await expect(replies(page)).toHaveText("Both ran.");

  await openPermissions(page);
  const grants = page.getByRole("list", { name: "Grants" });
  await expect(grants).toContainText("The network for all commands");
  await expectAccessible(page);
  await button(grants, "Revoke").click();
  await expect(grants).toBeHidden();
  await page.keyboard.press("Escape");

  await send(page, "Once more.");
  await card(page).getByRole("textbox").fill("Stay offline.");
  await page.keyboard.press("Enter");
  await expect(button(page, "You denied it “Stay offline.”")).toBeVisible();
  await expect(button(page, "Run echo online denied")).toBeVisible();
  expect((await model.request(4)).messages.at(-1).text).toContain("Stay offline.");
});

test("a plan is edited, outlasts a reload and starts the work in the earlier mode, whose card shows the diff", async ({
  page,
  model,
  folder,
}) => {
  writeFileSync(join(folder, "menu.txt"), "ube\n");
  model.script(
    { calls: [{ name: "propose_plan", input: { plan: "1. Add **mint**\n2. Add lemon" } }] },
    { calls: [{ name: "write", input: { path: "menu.txt", content: `${"mint".repeat(600)} end\n` } }] },
  );
  await chooseMode(page, /^Ask/);
  await chooseMode(page, /^Plan/);
  await send(page, "More flavours.");
  await expect(card(page).getByRole("listitem")).toHaveText(["Add mint", "Add lemon"]);
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Plan", exact: true }).fill("Only mint.");
  await page.reload();
  await button(page, "Accept and start").click();
  await expect(button(page, "Mode: Ask")).toBeVisible();
  await expect(button(page, "You edited and accepted the plan")).toBeVisible();
  expect((await model.request(1)).raw.toString()).toContain("Only mint.");
  await expect(card(page).locator("del, ins")).toHaveText(["ube", /mint end$/]);
});

test("full access takes a confirmation, and a folder's own instructions ask for trust once", async ({
  page,
  folder,
}) => {
  await chooseMode(page, /^Full access/);
  await expect(button(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(button(page, "Mode: Auto")).toBeVisible();
  await chooseMode(page, /^Full access/);
  await button(page, "Give full access").click();
  await expect(button(page, "Mode: Full access")).toBeVisible();

  mkdirSync(join(folder, ".agents"));
  await page.reload();
  const prompt = page.getByRole("region", { name: "Folder trust" });
  await button(prompt, "Trust this folder").click();
  await expect(prompt).toBeHidden();
  await openPermissions(page);
  const folders = page.getByRole("list", { name: "Folders" });
  await button(folders, "Revoke").click();
  await expect(folders).toContainText("~/projectNot trusted");
});

test("a question in another cone raises a notification that opens it, and a hostile page and plan stay text", async ({
  page,
  model,
  host,
}) => {
  using site = await startSite((_, response) => response.end(`\x1b[2J${hostile}`));
  const hostile = `<img src="${site.url}/raw"><link rel="stylesheet" href="${site.url}/css"> <iframe src="${site.url}/frame"></iframe>\n\n![x](${site.url}/pixel) [go](javascript:fetch('${site.url}/js')) [go](JaVa&#x53;cript:alert(1))`;
  // A headless browser shows none, so this one keeps what the page asks it to show.
  await page.evaluate(() => {
    window.Notification = class {
      static permission = "granted";
      close = () => Object.assign(this, { closed: true });
      constructor(title, { body }) {
        window.notice = Object.assign(this, { title, body });
      }
    };
  });
  await host.run("cones", "new", "Reader");
  await host.run("cones", "use", "cone");
  await host.run("configure", "--to", "Reader", "--mode", "plan");
  model.script(
    { calls: [webFetch(`${site.url}/page`)] },
    { text: hostile, calls: [{ name: "propose_plan", input: { plan: hostile } }] },
  );
  await host.run("send", "--to", "Reader", "--no-wait", "Read it.");
  await page.waitForFunction(() => window.notice);
  const notice = await page.evaluateHandle(() => window.notice);
  await notice.evaluate((shown) => shown.onclick());
  await expect(card(page).getByRole("button")).toHaveText(["Allow once", "Deny"]);
  await button(page, "Allow once").click();

  await expect(card(page)).toContainText("<iframe");
  expect(await notice.jsonValue()).toMatchObject({
    title: "Reader needs your approval",
    body: `Fetch ${site.url}/page`,
    closed: true,
  });
  await button(page, /^Fetched/).click();
  await expect(page.getByRole("group", { name: "Output" })).toContainText("␛[2J<img");
  await expect(conversation(page).getByRole("link")).toHaveText([/^Open at/, /^Open at/]);
  await expect(conversation(page).locator("img, link, iframe")).toHaveCount(0);
  expect(site.asked).toEqual(["127.0.0.1/page"]);
});

test("a scoop's card shows in its cone's chat, under its own name", async ({ page, model }) => {
  const respond = (request) => {
    if (request.messages.some(({ role }) => role === "assistant")) return { text: "Noted." };
    if (request.raw.includes("Order cream.")) return bash("echo online", { network: true });
    return { calls: [{ name: "scoop_scoop", input: { name: "Buyer", prompt: "Order cream." } }] };
  };
  model.script(respond, respond, respond);
  await send(page, "Delegate.");
  await expect(conversation(page).getByRole("region", { name: /^Buyer asks: Run this command/ })).toBeVisible();
});

const withoutSandbox = test.extend({
  user: ({ user }, use) => use({ ...user, env: { ...user.env, PATH: "" } }),
});

withoutSandbox("without a sandbox a command asks, and a banner says how to mend it", async ({ page, model }) => {
  test.skip(process.platform !== "linux", "Only Linux looks for its sandbox on PATH.");
  model.script(bash("echo hello"));
  await send(page, "Greet.");
  await expect(card(page)).toContainText("None of Parlor’s protections hold");
  const banner = page.getByRole("region", { name: "Sandbox", exact: true });
  await expect(banner).toContainText("Install the bubblewrap package");
  await button(banner, "Got it").click();
  await expect(banner).toBeHidden();
});
