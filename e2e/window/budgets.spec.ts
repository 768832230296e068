import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, replies, send } from "../support/window.ts";

/** Thirty cents, at the price that the first test types in. */
const round = {
  calls: [{ name: "find", input: { glob: "*" } }],
  usage: { input: 1_000, cacheRead: 800, output: 3_000 },
};

test("a budget set in Settings stops a run, Raise and continue finishes it, and the cost shows everywhere", async ({
  page,
  model,
  host,
}) => {
  await writeFile(join(host.home, "licks/crontab"), "@yearly brief Brief me.");
  await button(page, "Settings").click();
  await page.getByRole("tab", { name: "Budgets" }).click();
  const task = page.getByRole("group", { name: "Each task" });
  const price = page.getByRole("group", { name: "anthropic/claude-opus-5-6" });
  await expect(price).toContainText("no budget in dollars stops it");
  await task.getByLabel("Dollars").fill("0,6");
  await button(page, "Save budgets").click();
  await expect(page.getByRole("alert")).toContainText("Each task, dollars: write a number");
  await task.getByLabel("Dollars").fill("$0.60");
  await price.getByLabel("Input").fill("0");
  await price.getByLabel("Output").fill("100");
  await button(page, "Limit brief").click();
  await page.getByRole("group", { name: "brief" }).getByLabel("Minutes").fill("1.5");
  await button(page, "Save budgets").click();
  await expect(page.getByRole("alert")).toContainText("Saved");
  await expectAccessible(page);
  const { budgets } = JSON.parse(await readFile(join(host.home, "settings.json"), "utf8"));
  expect(budgets).toEqual({ run: { usd: 0.6 }, licks: { brief: { ms: 90_000 } } });
  await page.keyboard.press("Escape");

  model.script(round, round, { text: "Finished.", usage: round.usage });
  await send(page, "Go");
  const card = page.getByRole("region", { name: /Stopped at this task's budget/ });
  await expect(card).toContainText("$1.42");
  await expectAccessible(page);
  await button(card, "Raise and continue").click();
  await expect(replies(page).last()).toHaveText("Finished.");
  await expect(button(conversation(page), /^Worked .* · \$0\.90$/)).toBeVisible();
  await expect(page.getByRole("list", { name: "Cones" })).toContainText("$0.90");

  await button(page, "Usage").click();
  await expect(page.getByRole("definition")).toHaveText(["$0.90", "12k", "3", "80%"]);
  await expect(page.getByRole("table", { name: "By source" })).toContainText("Your messages");
  await expect(page.getByRole("list", { name: "Today's budgets" }).getByRole("listitem")).toContainText([
    "$0.90 of $50.00",
    "for licks, in dollars",
    "for licks, in model calls",
  ]);
  await expectAccessible(page);
  await page.getByRole("slider").press("Home");
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuetext", /\$0\.00 · 0 tokens/);
  model.script({ text: "More.", usage: round.usage });
  await host.run("send", "More");
  await expect(page.getByRole("definition").first()).toHaveText("$1.20");
});

test.describe("with limits in settings.json", () => {
  test.beforeEach(async ({ user }) => {
    const models = { "anthropic/claude-opus-5-6": { usdPerMillion: { input: 0, output: 100 } } };
    await mkdir(user.home, { recursive: true });
    const settings = { models, limits: { maxRounds: 3 }, budgets: { run: { usd: 1.5 } } };
    await writeFile(join(user.home, "settings.json"), JSON.stringify(settings));
  });

  test("a run that goes on too long asks, and what is typed on its card steers it", async ({ page, model }) => {
    model.script(round, round, round, { text: "Understood." });
    await send(page, "Go");
    const card = page.getByRole("region", { name: "Should it go on?" });
    await card.getByRole("textbox").fill("Look in docs");
    await expectAccessible(page);
    await button(card, "Steer").click();
    await expect(replies(page)).toHaveText(["Understood."]);
    expect(model.requests[3].messages.at(-1).text).toContain("Look in docs");
  });

  test("commands answer a run that asks, name the budget that stops it, raise it and report the cost", async ({
    host,
    model,
  }) => {
    const dear = { ...round, usage: { output: 15_000 } };
    model.script(round, round, round, dear, { text: "Finished.", usage: round.usage });
    const sending = host.spawn("send", "Go");
    await expect.poll(async () => (await host.run("pending", "--json")).stdout).toContain("check-in");
    expect((await host.run("answer", "ask-1", "Look", "in", "docs")).code).toBe(0);
    expect(await sending.done).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/budget-usd: .*\$1\.50 of \$1\.50[\s\S]*parlor retry --raise/),
    });
    expect(await host.run("retry", "--raise")).toMatchObject({ code: 0, stdout: "Finished.\n" });
    expect((await host.run("cost")).stdout).toMatch(/^Cone +cone +5 .* \$2\.70$/m);
    expect(JSON.parse((await host.run("cost", "--all", "--json")).stdout).totalUsd).toBeCloseTo(2.7);
    expect((await host.run("models")).stdout).toMatch(
      /claude-opus-5-6 +1000000 +\$0\.00 \/ \$100\.00 +vision, thinking +\d/,
    );
  });
});
