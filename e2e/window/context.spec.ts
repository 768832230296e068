import { expect, test } from "../support/fixtures.ts";
import { button, conversation, expectAccessible, held, said, send } from "../support/window.ts";

test("the meter explains itself, and a compaction shows while it runs and leaves the history under a marker", async ({
  page,
  host,
  model,
}) => {
  await host.run("send", `The first request. ${"Some more words. ".repeat(7_000)}`);
  await host.run("send", "The second request");
  const meter = page.getByRole("button", { name: /~\d+k \/ 200k/ });
  await meter.hover();
  const breakdown = page.getByRole("dialog", { name: "Context" });
  await expect(breakdown.getByRole("term")).toHaveText(["Instructions and tools", "Messages"]);
  await expect(breakdown).toContainText("Compacts at 200k.");
  await page.mouse.move(0, 0);
  await expect(breakdown).toBeHidden();
  await meter.press("Enter");

  const summary = held("They asked for <b>two</b> things.");
  model.script(summary.step);
  await button(breakdown, "Compact now").click();
  await expect(page.locator("header").getByText("Compacting")).toBeVisible();
  summary.release();
  await expect(breakdown.getByRole("term")).toContainText(["Summary"]);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await button(conversation(page), "Compacted earlier messages").click();
  await expect(page.getByRole("region", { name: "Summary" })).toContainText("They asked for <b>two</b> things.");
  await expect(said(page)).toContainText(["The first request", "The second request"]);
  await send(page, "And now?");
  expect((await model.request(3)).messages[0].text).toContain("<summary>");
});
