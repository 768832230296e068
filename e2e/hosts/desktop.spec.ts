import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PORT_MESSAGE } from "../../app/contract/bridge.ts";
import { startStandIn } from "../electron-stand-in/index.ts";
import { test as base, collectProblems, expect } from "../support/fixtures.ts";

const test = base.extend({
  startApp: async ({ user, folder }, use) => {
    const apps = [];
    await use((env = {}) => {
      apps.push(startStandIn(folder, { ...user.env, ...env }));
      return apps.at(-1);
    });
    await Promise.all(apps.map((app) => app.quit()));
  },

  // In place of the usual page, which comes with a `parlor serve` behind it.
  page: async ({ context }, use) => {
    const page = await context.newPage();
    const problems = collectProblems(page);
    await use(page);
    expect(problems).toEqual([]);
  },
});

test.use({ configured: false });

test("the built main and preload take a key and a folder, complete a chat, and keep the key sealed", async ({
  startApp,
  page,
  user,
  folder,
  model,
}) => {
  const app = startApp();
  await app.showIn(page);
  await page.getByLabel("Address").fill(model.url);
  await page.getByLabel("API key").fill(model.key);
  await page.getByRole("button", { name: "Continue" }).click();

  const chosen = join(folder, "orchard");
  await mkdir(chosen);
  await app.act("chooseFolder", chosen);
  await page.getByRole("button", { name: "Change folder" }).click();
  await expect(page.getByText("orchard", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Start working here" }).click();

  model.script(
    { calls: [{ name: "write", input: { path: "flavour.txt", content: "strawberry" } }] },
    { text: "It is written down." },
  );
  await page.getByRole("textbox", { name: "Message" }).fill("Note my flavour.");
  await page.keyboard.press("Enter");
  await expect(page.getByText("It is written down.").first()).toBeVisible();
  expect(await readFile(join(chosen, "flavour.txt"), "utf8")).toBe("strawberry");

  expect(await app.quit()).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(existsSync(join(user.home, "private/host.json")), "the host closed in order").toBe(false);
  const keys = await readFile(join(user.home, "private/keys.json"), "utf8");
  expect(keys).toContain(btoa("v11"));
  expect(keys + JSON.stringify(app.notices)).not.toContain(model.key);

  await startApp().noticed("load");
  expect(await user.run("send", "And after a restart?")).toMatchObject({ code: 0, stdout: "Done.\n" });
});

test("with no keyring, the window says how keys are really kept", async ({ startApp, page }) => {
  test.skip(process.platform !== "linux", "Only Linux can lack one.");
  await startApp({ STAND_IN_KEYRING: "none" }).showIn(page);
  await expect(page.getByText("No system keyring was found")).toBeVisible();
});

test("the window stays on its page, gets no permission but copying, and opens only web and mail links", async ({
  startApp,
}) => {
  const app = startApp();
  const { url } = await app.noticed("load");
  const safe = ["https://example.com/", "mailto:someone@example.com"];
  for (const link of [
    ...safe,
    "file:///etc/hosts",
    "javascript:1",
    "smb://example.com/",
    `${url}icon.svg`,
    "no link",
  ]) {
    expect(await app.act("navigate", link), link).toBe(false);
    expect(await app.act("openWindow", link), link).toBe(false);
  }
  expect(await app.act("navigate", url), "a reload").toBe(true);
  const opened = app.notices.filter(({ type }) => type === "opened-outside").map((notice) => notice.url);
  expect(opened).toEqual(safe.flatMap((link) => [link, link]));

  for (const name of ["media", "clipboard-read", "openExternal"])
    expect(await app.act("askPermission", name)).toBe(false);
  expect(await app.act("askPermission", "clipboard-sanitized-write")).toBe(true);
  expect((await app.act("fetch", url)).headers["content-security-policy"]).toContain("default-src 'none'");
  expect((await app.act("fetch", `${url}..%2fnode/parlor.cjs`)).status).toBe(404);
});

test("only the window's own top frame gets a connection, and loses it while it hangs", async ({ startApp }) => {
  const app = startApp();
  const { url } = await app.noticed("load");
  const closed = () => app.notices.filter(({ type }) => type === "port-closed").map(({ port }) => port);
  await app.act("sendPort", PORT_MESSAGE, 1, { url, top: false });
  await app.act("sendPort", PORT_MESSAGE, 2, { url: "app://parlor.example/", top: true });
  await app.act("sendPort", PORT_MESSAGE, 3, { url, top: true });
  await app.act("postToPort", 3, JSON.stringify({ id: 1, call: "cones.list", input: {} }));
  expect(await app.noticed("port-message")).toMatchObject({ port: 3, data: expect.stringContaining("activeCone") });
  expect(closed()).toEqual([1, 2]);
  await app.act("hang");
  expect(closed()).toEqual([1, 2, 3]);
});

test("starting it again brings the one window forward", async ({ startApp }) => {
  const app = startApp();
  await app.noticed("load");
  await app.act("startAgain");
  expect(app.notices.map(({ type }) => type)).toEqual(["load", "shown"]);
});

test("a home that another host holds is a dialog, and no window", async ({ startApp, host }) => {
  const app = startApp();
  expect((await app.noticed("error-box")).content).toContain("already");
  expect((await app.done).code).toBe(1);
  expect(app.notices).toHaveLength(1);
  expect((await host.run("cones")).code).toBe(0);
});

test("a damaged database is a dialog that offers a way on, and then the window opens", async ({ startApp, user }) => {
  await mkdir(join(user.home, "private"), { recursive: true });
  await writeFile(join(user.home, "private/parlor.db"), "These are not the bytes of a database.");
  const app = startApp();
  await app.noticed("load");
  expect(app.notices.flatMap(({ content }) => content ?? [])).toEqual([
    expect.stringMatching(/database is damaged.*Quit\nStart afresh$/s),
    expect.stringContaining("The damaged database is kept in"),
  ]);
});

test("a question raises a notification, which opens its cone and goes once it is settled", async ({
  startApp,
  user,
  model,
}) => {
  const app = startApp(model.env);
  await app.noticed("load");
  await user.run("cones", "new", "Planner");
  await user.run("configure", "--to", "Planner", "--mode", "plan");
  await user.run("cones", "use", "cone");
  model.script({ calls: [{ name: "propose_plan", input: { plan: "Add mint" } }] });
  await user.run("send", "--to", "Planner", "--no-wait", "Go.");
  expect(await app.noticed("notification")).toMatchObject({ title: "Planner has a plan for you", body: "Add mint" });

  await app.act("clickNotification");
  await app.noticed("shown");
  // With no --to, this stops the cone that the click selected.
  await user.run("stop");
  await app.noticed("notification-closed");
});
