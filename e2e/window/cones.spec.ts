import { connectToHost } from "../../app/cli/connect.ts";
import { expect, test } from "../support/fixtures.ts";
import { button, composer, expectAccessible, held, replies, send } from "../support/window.ts";

test("cones are created, renamed, archived, reopened and deleted", async ({ page }) => {
  const cones = page.getByRole("list", { name: "Cones", exact: true }).getByRole("listitem");
  async function choose(item: string) {
    await button(page, /^Cone:/).click();
    await page.getByRole("menuitem", { name: item }).click();
  }

  await choose("Archive");
  await expect(page.getByText("Cone is the only open cone. Create another first.")).toBeVisible();
  await button(page, "New cone").click();
  await page.getByRole("textbox", { name: "Name" }).fill("cone");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText('There is already a cone named "Cone".');
  await button(page, "Change folder…").click();
  await expect(page.getByLabel("Path")).toBeFocused();
  await page.keyboard.press("Escape");
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Name" }).fill("<b>Site</b>");
  await page.keyboard.press("Enter");
  await expect(button(page, "Cone: <b>Site</b>")).toBeVisible();
  await expect(composer(page)).toBeFocused();

  await choose("Rename…");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.type("Shop");
  await page.keyboard.press("Enter");
  await expect(cones).toHaveText([/Cone/, /Shop/]);

  await choose("Archive");
  await expect(cones).toHaveText([/Cone/]);
  await button(page, /^Archived/).click();
  await button(page, "Actions for Shop").click();
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: "Reopen" }).click();
  await expect(button(page, "Cone: Shop")).toBeVisible();

  await choose("Delete…");
  await expect(button(page, "Cancel")).toBeFocused();
  await expectAccessible(page);
  await button(page.getByRole("dialog", { name: "Delete Shop?" }), "Delete cone").click();
  await expect(cones).toHaveText([/Cone/]);
  await expect(button(page, "Cone: Cone")).toBeVisible();
});

test("by keyboard alone, each cone keeps its own draft and works on while another is on screen", async ({
  page,
  model,
}) => {
  const reply = held("Halfway.");
  model.script(reply.step);
  await send(page, "Work");
  await expect(replies(page)).toHaveText("Halfway.");
  await page.keyboard.type("For the first");
  await page.keyboard.press("ControlOrMeta+n");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.type("Second\n");
  await expect(composer(page)).toHaveValue("");
  await expect(composer(page)).toBeFocused();
  await page.keyboard.type("For the second");

  const working = page.getByRole("navigation").getByRole("img", { name: "Working" });
  await expect(working).toBeVisible();
  reply.release();
  await expect(working).toBeHidden();

  await page.keyboard.press("ControlOrMeta+b");
  await page.reload();
  await expect(composer(page)).toHaveValue("For the second");
  await expect(page.getByRole("navigation")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+1");
  await expect(composer(page)).toHaveValue("For the first");
  await expect(page.getByRole("status").filter({ hasText: "Cone finished. Halfway." })).toBeAttached();

  await page.keyboard.press("ControlOrMeta+/");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Queue a follow-up");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(composer(page)).toBeFocused();

  // Neither menu has been used yet, so each is handed the key that woke it.
  for (const [name, key, first] of [
    [/^Thinking:/, "Enter", "Off"],
    [/^Mode:/, "ArrowUp", "Full access"],
  ]) {
    await button(page, name).press(key);
    await expect(page.getByRole("menuitemradio", { name: first })).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(page, name)).toBeFocused();
  }
  await button(page, "Terminal").focus();
  await expect(page.getByText(/^Terminal.+J$/)).toBeVisible();
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByText(/^Terminal.+J$/)).toBeHidden();
});

test("at 400 px nothing spills sideways, and the rail is a drawer", async ({ page, host, model }) => {
  const long = "Unbroken".repeat(8);
  await page.setViewportSize({ width: 400, height: 700 });
  await host.run("cones", "new", long);
  await host.run("cones", "use", long);
  await expect(button(page, `Cone: ${long}`)).toBeVisible();
  model.script(
    { calls: [{ name: "bash", input: { command: `echo ${long}` } }] },
    held(`${long}\n\n\`\`\`\n${long}\n\`\`\``).step,
  );
  await send(page, long);
  await expect(page.getByRole("group", { name: "Code" })).toBeVisible();
  await composer(page).fill("More");
  for (const control of [button(page, "Stop"), button(page, /^Context/), button(page, /^Ran /)])
    await expect(control).toBeInViewport({ ratio: 1 });
  expect(await page.getByRole("log").evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);
  await expectAccessible(page);

  await button(page, /^Cone:/).click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  expect(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth)).toBe(0);
  await button(page, "Cancel").click();

  await button(page, "Show the rail").click();
  await expectAccessible(page);
  await button(page.getByRole("dialog", { name: "Agents" }), /^Cone /).click();
  await expect(button(page, "Cone: Cone")).toBeVisible();
});

test("a crowd of cones is listed whole, in the rail, the picker and the palette", async ({ page, user }) => {
  const host = await connectToHost(user.env);
  for (let number = 2; number <= 40; number++) await host.call("cones.create", { name: `Stall ${number}` });
  host.close();
  await expect(page.getByRole("list", { name: "Cones", exact: true }).getByRole("listitem")).toHaveCount(40);

  await button(page, /^Cone:/).click();
  await page.getByRole("menuitemradio", { name: "Stall 40" }).click();
  await expect(button(page, "Cone: Stall 40")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("stall");
  await expect(page.getByRole("option")).toHaveCount(39);
  await expect(page.getByRole("option").first()).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(button(page, "Cone: Stall 39")).toBeVisible();
});
