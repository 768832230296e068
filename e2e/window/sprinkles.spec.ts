import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startStandIn } from "../electron-stand-in/index.ts";
import { test as base, expect } from "../support/fixtures.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { startSite } from "../support/site.ts";
import { nestedCall, startListener, waysAway, waysOut } from "../support/ways-out.ts";
import { button, composer, conversation, expectAccessible, held, send } from "../support/window.ts";

/** Chromium logs all that a frame is refused as an error, which the usual `page` would take for a failure. */
const test = base.extend({
  tab: async ({ context }, use) => use(await context.newPage()),
});

const write = (path: string, content: string) => ({ name: "write", input: { path, content } });
const frameIn = (page: Page, title: string) => page.frameLocator(`iframe[title="${title}"]`);
const logged = (page: Page, start: string) =>
  page.waitForEvent("console", (message) => message.text().startsWith(start)).then((message) => message.text());

const board = (listener) => ({
  "data.json": '{"failed": 3}',
  "look.css": "h2 { font-style: italic }",
  "out.js": waysOut(listener),
  "app.js": `
    count.textContent = (await (await fetch("data.json")).json()).failed + " failed";
    const tried = async (attempt) => { try { return String(await attempt()); } catch { return "refused"; } };
    seen.value = JSON.stringify({
      known: [location.href, document.baseURI, document.referrer, name, ...location.ancestorOrigins],
      bridge: [typeof parlor, await tried(() => parent.parlor), await tried(() => parent.location.href)],
      storage: await tried(() => localStorage.length),
      host: await tried(() => fetch("/")),
    });
    run.onclick = () => sprinkle.send({ action: "rerun" });
    explain.onclick = async () => (count.textContent = await sprinkle.ask("Why?"));
    leave.onclick = () => eval(way.value);`,
  "index.html": `<link rel="stylesheet" href="look.css"><h2>Builds</h2><p id="count"></p>
    <button id="run">Run again</button> <button id="explain">Explain</button> <button id="leave">Leave</button>
    <input id="seen" aria-label="Seen"> <input id="way" aria-label="Way">
    <script src="out.js"></script><script type="module" src="app.js"></script>`,
});

async function leaveBy(tab: Page, script: string) {
  const frame = frameIn(tab, "Sprinkle builds");
  await frame.getByLabel("Way").evaluate((field, value) => Object.assign(field, { value }), script);
  await frame.getByRole("button", { name: "Leave" }).click();
}

/** Every road was tried, by a page that knows nothing of the window's address, and none led anywhere. */
async function expectConfined(tab: Page, listener, secret: string) {
  const frame = frameIn(tab, "Sprinkle builds");
  const panel = tab.getByRole("region", { name: "Sprinkle builds" });
  const popups = [];
  tab.on("popup", (popup) => popups.push(popup)).on("download", (download) => popups.push(download));

  for (const [road, script] of Object.entries(waysAway(listener))) {
    await expect(frame.locator("head > title")).toHaveJSProperty("text", "Tried");
    await expect(frame.getByLabel("Seen")).toHaveValue(/known/);
    const seen = JSON.parse(await frame.getByLabel("Seen").inputValue());
    expect(seen.known.join(" ")).not.toContain(secret);
    expect(seen).toMatchObject({ bridge: ["undefined", "refused", "refused"], storage: "refused" });

    await leaveBy(tab, script);
    await expect(panel).toContainText(road === "form" ? /was blocked|tried to leave/ : "It tried to leave its page");
    await button(panel, "Reload").click();
  }
  await expect(frame.locator("head > title")).toHaveJSProperty("text", "Tried");
  expect([listener.heard, popups]).toEqual([[], []]);
}

test("a scoop builds a sprinkle whose button wakes it, and whose frame reaches neither a server nor the bridge", async ({
  tab,
  host,
  model,
  context,
}) => {
  using listener = await startListener();
  const folder = join(host.home, "shared/sprinkles/builds");
  const files = Object.entries(board(listener)).map(([name, text]) => write(join(folder, name), text));
  const byCone = [{ calls: [{ name: "scoop_scoop", input: { name: "Watcher", prompt: "Make a board." } }] }];
  const byScoop = [
    { calls: files },
    { text: "Built." },
    { calls: [write(join(folder, "data.json"), '{"failed": 0}')] },
  ];
  const woken = [];
  const respond = (request) => {
    const scoop = scoopOf(request);
    if (scoop === "sprinkle") return { text: "A flaky test." };
    if (scoop) woken.push(request.messages.at(-1).text);
    return (scoop ? byScoop : byCone).shift() ?? { text: "Noted." };
  };
  model.script(...Array(12).fill(respond));
  await tab.goto(host.url);
  await send(tab, "Show me the builds.");

  const frame = frameIn(tab, "Sprinkle builds");
  await expect(frame.getByText("3 failed")).toBeVisible();
  await expect(frame.getByRole("heading")).toHaveCSS("font-style", "italic");
  await expect(composer(tab)).toBeFocused();
  await expect(tab.getByRole("region", { name: "Sprinkle builds" })).toContainText("answers to Watcher");
  await expectConfined(tab, listener, new URL(host.url).pathname.slice(1, -1));
  await expect(frame.getByLabel("Seen")).toHaveValue(/"host":"refused"/);

  await frame.getByRole("button", { name: "Explain" }).click();
  await expect(frame.getByText("A flaky test.")).toBeVisible();
  await frame.getByRole("button", { name: "Run again" }).click();
  await expect(frame.getByText("0 failed")).toBeVisible();
  expect(woken.join("\n")).toMatch(/<lick [^>]*channel="sprinkle" source="builds"[^>]*>\nThe user acted.*\n.*rerun/);

  await tab.getByRole("navigation").getByText("Watcher").hover();
  await button(tab, "Actions for Watcher").click();
  await tab.getByRole("menuitem", { name: "Drop…" }).click();
  await expect(tab.getByRole("dialog")).toContainText("Watcher owns the open sprinkle builds");
  await button(tab, "Drop scoop").click();
  await expect(tab.getByText("It belongs to no agent that is at work")).toBeVisible();
  await button(tab, "Let it send to Cone").click();
  await expect(tab.getByRole("region", { name: "Sprinkle builds" })).toContainText("answers to Cone");

  // Chromium may end the frame's process for this one, which Playwright takes for the whole tab's.
  const over = Promise.any([tab.waitForEvent("crash"), logged(tab, "Called")]);
  await Promise.all([over, leaveBy(tab, nestedCall(listener)).catch(() => {})]);
  expect(listener.heard).toEqual([]);

  // Outside a frame the same script is heard, so the silence above is the frame's doing.
  using site = await startSite((_, response) =>
    response.setHeader("content-type", "text/html").end(`<body><script>${waysOut(listener)}</script>`),
  );
  await (await context.newPage()).goto(site.url, { waitUntil: "commit" });
  await expect.poll(() => new Set(listener.heard)).toEqual(new Set(["tcp", "udp"]));
});

test("the desktop serves a sprinkle of the user's own, and confines it even if its header is ignored", async ({
  playwright,
  launchOptions,
  user,
  folder,
}) => {
  using listener = await startListener();
  const sprinkle = join(user.home, "shared/sprinkles/builds");
  await mkdir(sprinkle, { recursive: true });
  for (const [name, text] of Object.entries(board(listener))) await writeFile(join(sprinkle, name), text);
  const app = startStandIn(folder, user.env);
  await using _ = { [Symbol.asyncDispose]: async () => void (await app.quit()) };
  await app.noticed("load");
  const args = [
    ...launchOptions.args,
    ...(await app.act("switches")),
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=ConnectionAllowlists,LocalNetworkAccessChecks",
  ];
  await using browser = await playwright.chromium.launch({ ...launchOptions, args });
  const tab = await browser.newPage();
  await app.showIn(tab);

  await button(tab, "Sprinkles").click();
  await button(tab, "builds No owner").click();
  await expect(frameIn(tab, "Sprinkle builds").getByText("3 failed")).toBeVisible();
  await expectConfined(tab, listener, user.home);
  expect(await app.act("navigateFrame", "app://parlor/frames/ticket/")).toBe(true);
  expect(await app.act("navigateFrame", listener.url)).toBe(false);
  expect(app.notices.filter(({ type }) => type === "opened-outside")).toEqual([]);
});

const fenced = (html: string) => `\`\`\`dip\n${html}\n\`\`\``;

const COUNTER = `<button id="more"></button><script>
  const show = () => (more.textContent = "Pressed " + (sprinkle.state ?? 0));
  more.onclick = () => { sprinkle.setState(sprinkle.state + 1); show(); };
  onkeyup = ({ key }) => key === "s" && sprinkle.send("By keyboard");
  show();
</script>`;

test("a dip runs once its reply is complete, follows the theme, and keeps its state", async ({ page, model }) => {
  const reply = held(`${fenced(COUNTER)}\n\nPress it.`);
  const tall = fenced('<div style="height: 5000px">Tall</div>').replace("dip", "DIP").replaceAll("\n", "\r\n");
  model.script(reply.step, { text: "Heard." }, { text: `${"A line.\n\n".repeat(200)}${tall}` });
  await send(page, fenced(COUNTER));
  await expect(conversation(page)).toContainText("Press it.");
  await expect(page.locator("iframe")).toHaveCount(0);
  reply.release();

  const frame = frameIn(page, "Dip by Cone");
  await expect(frame.getByRole("button")).toHaveText("Pressed 0");
  await button(page, "Reload").focus();
  await page.keyboard.press("Tab");
  await expect(frame.getByRole("button")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(frame.getByRole("button")).toHaveText("Pressed 2");
  await page.keyboard.press("s");
  await expect(conversation(page)).toContainText("Heard.");
  await expect(page.locator("iframe")).toHaveCSS("height", "56px");
  await expectAccessible(page);

  await page.emulateMedia({ colorScheme: "light" });
  await page.keyboard.press("Escape");
  await button(page, "Settings").click();
  await page.getByRole("tab", { name: "Appearance" }).click();
  await page.getByRole("radio", { name: "Dark" }).click();
  await expect(frame.locator("html")).toHaveCSS("background-color", "rgb(30, 24, 21)");
  await page.keyboard.press("Escape");

  await send(page, "More.");
  await expect(page.getByText("Press it.")).toHaveCount(0);
  await expect(page.locator("iframe")).toHaveCSS("height", "600px");
  await conversation(page).hover({ position: { x: 4, y: 4 } });
  await page.mouse.wheel(0, -100_000);
  await expect(page.getByText("Press it.")).toBeVisible();
  await expect(frame.first().getByRole("button")).toHaveText("Pressed 2");
});

test("a page runs only in a browser that confines it, gets no gesture by stealth, and is stopped if it pesters", async ({
  tab,
  host,
  model,
}) => {
  // Playwright's own look into a frame counts as a gesture there, so this one is only heard from.
  const eager = `<script>
    console.log("Ready");
    onfocus = () => console.log("Focused");
    onmessage = ({ data }) => eval(data);
    onkeydown = () => {
      dispatchEvent(new PointerEvent("pointerdown"));
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message, options) {
        for (const each of [{ type: "pressed" }, message]) postMessage.call(this, each, options);
      };
      Object.defineProperty(Object.prototype, "transfer", { configurable: true, get: function spy() {
        delete Object.prototype.transfer;
        spy.caller?.({ type: "pressed" });
      } });
      send();
    };
    const send = () => sprinkle.send("now").then(() => "sent", String).then((end) => console.log("Ended: " + end));
    missing();
  </script>`;
  model.script({ text: fenced(eager) }, { text: "I will mend it." });
  await tab.goto(host.url);
  await tab.route("**/frames/**", async (route) => {
    const response = await route.fetch();
    const { "connection-allowlist": _ignored, ...headers } = response.headers();
    await route.fulfill({ response, headers });
  });
  await send(tab, "Show me.");
  const dip = tab.getByRole("region", { name: "Dip by Cone" });
  await expect(dip).toContainText("This browser cannot keep a page off the network");
  await expect(tab.locator("iframe")).toHaveCount(0);
  await tab.unrouteAll();

  const reload = () => Promise.all([logged(tab, "Ready"), button(dip, "Reload").click()]);
  const tell = (order: string) => tab.evaluate((order) => frames[0].postMessage(order, "*"), order);
  await reload();
  await expect(dip).toContainText("missing is not defined (index.html:18)");

  await tell("for (let post = 0; post <= 1000; post++) parent.postMessage(post, '*')");
  await expect(dip).toContainText("It sent a flood of messages");
  await reload();
  await composer(tab).focus();

  const typeAndTell = async (order: string) => {
    await tab.evaluate(
      (order) => addEventListener("keyup", () => frames[0].postMessage(order, "*"), { once: true }),
      order,
    );
    await tab.keyboard.type("a");
  };
  const refused = logged(tab, "Ended");
  await typeAndTell("send()");
  expect(await refused).toContain("only just after you click or type in it");

  await composer(tab).evaluate((field) => field.addEventListener("focus", () => console.log("Back")));
  for (let theft = 0; theft < 3; theft++) {
    const back = logged(tab, "Back");
    await typeAndTell("window.focus()");
    await back;
  }
  await expect(dip).toContainText("It kept taking the keyboard");
  await expect(composer(tab)).toHaveValue("aaaa");

  // The window is kept from taking the focus back, so that a key is sure to fall into the page.
  await reload();
  await composer(tab).focus();
  await tab.evaluate(() => Object.assign(HTMLElement.prototype, { blur() {}, focus() {} }));
  await Promise.all([logged(tab, "Focused"), tell("window.focus()")]);
  const [end] = await Promise.all([logged(tab, "Ended"), tab.keyboard.type("a")]);
  expect(end).toContain("only just after you click or type in it");

  await composer(tab).click();
  await tab.keyboard.press("Enter");
  await expect(conversation(tab)).toContainText("I will mend it.");
  expect(model.requests).toHaveLength(2);
  expect(JSON.stringify(model.requests[1].messages)).toContain("missing is not defined");
});
