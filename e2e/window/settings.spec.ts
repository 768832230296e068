import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { button, composer, expectAccessible, replies, send } from "../support/window.ts";

test("a custom provider is added, used and removed, and its key never returns to the window", async ({
  page,
  model,
}) => {
  const received: string[] = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => received.push(String(payload))));
  await page.reload();
  await button(page, "Settings").click();
  await button(page, "Add a provider").click();
  await page.getByLabel("API key").fill("typed for another provider");
  await page.getByRole("radio", { name: "Custom" }).check();
  await expect(page.getByLabel("API key")).toHaveValue("");
  await page.getByLabel("Address").fill(`${model.url}/v1`);
  await page.getByLabel("API key").fill(model.key);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toHaveText("Give this provider a name.");
  await expectAccessible(page);
  await page.getByLabel("Name").fill("lab");
  await button(page, "Save").click();

  await button(page, "Edit lab").click();
  await expect(page.getByLabel("API key")).toHaveValue("");
  await expect(page.getByLabel("API key")).toHaveAccessibleDescription(/only your account can read|encrypted/);
  await button(page, "Test connection").click();
  await expect(page.getByRole("alert")).toContainText("Connected.");
  await page.keyboard.press("Escape");

  await button(page, /^Model:/).click();
  await page.getByRole("combobox").fill("lab/unlisted-7b");
  await page.keyboard.press("Enter");
  await expect(button(page, "Model: unlisted-7b")).toBeVisible();
  await send(page, "Hello");
  await expect(replies(page)).toHaveText("Done.");
  expect(await model.request(0)).toMatchObject({ api: "openai-chat", model: "unlisted-7b" });

  await button(page, /^Model:/).click();
  await page.getByRole("option", { name: "Manage providers…" }).click();
  await button(page, "Remove lab").click();
  await expectAccessible(page);
  await button(page, "Remove it and its key").click();
  await expect(page.getByRole("list", { name: "Connected providers" })).not.toContainText("lab");
  expect(received.join()).not.toContain(model.key);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(model.key);
});

test("the pickers choose a model and a thinking level, and the meter measures against that model", async ({
  page,
  model,
}) => {
  model.script({ text: "Hello.", usage: { input: 50_000, output: 0 } });
  await button(page, /^Model:/).click();
  await page.getByRole("combobox").fill("haiku");
  await expect(page.getByRole("option", { name: /Claude/ })).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await button(page, "Thinking: Medium").click();
  await page.getByRole("menuitemradio", { name: "Off" }).click();
  await expect(button(page, "Thinking: Off")).toBeVisible();
  await send(page, "Hi");
  await expect(page.getByRole("button", { name: /^Context/ })).toHaveText("Context: ~50k / 123k");
  const request = await model.request(0);
  expect(request.model).toBe("claude-haiku-4-5");
  expect(request.body.thinking).not.toMatchObject({ type: "enabled" });
});

test("a provider that cannot list its models says so in the picker, and broken settings in a banner", async ({
  page,
  host,
  model,
}) => {
  const settings = join(host.home, "settings.json");
  await writeFile(settings, JSON.stringify({ providers: { lab: { baseUrl: `${model.url}/v1` } } }));
  await button(page, /^Model:/).click();
  await expect(page.getByRole("dialog").getByText(/lab needs a key/)).toBeVisible();
  await writeFile(settings, '{\n  "thinking": \n');
  await expect(page.getByRole("alert")).toContainText("settings.json, line");
  await expectAccessible(page);
  await writeFile(settings, "{}");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("the theme follows the system until one is chosen, and the choice survives a reload", async ({ page }) => {
  const body = page.locator("body");
  const [cream, cocoa] = ["rgb(253, 250, 245)", "rgb(30, 24, 21)"];
  await expect(composer(page)).toBeFocused();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", cocoa);
  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Appearance" }).click();
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Light" }).check();
  await expect(body).toHaveCSS("background-color", cream);
  await page.reload();
  await expect(composer(page)).toBeVisible();
  await expect(body).toHaveCSS("background-color", cream);
});
