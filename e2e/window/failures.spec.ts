import { expect, test } from "../support/fixtures.ts";
import { button, composer, conversation, expectAccessible, queued, replies, said, send } from "../support/window.ts";

test("a rejected key leads to that provider in Settings, holds the queue, and Retry carries on", async ({
  page,
  model,
}) => {
  const refusal = Promise.withResolvers();
  model.script(() => refusal.promise);
  await send(page, "Hello");
  await send(page, "And then", "ControlOrMeta+Enter");
  refusal.resolve({ error: { status: 401, type: "authentication_error", message: "invalid x-api-key" } });

  const card = page.getByRole("region", { name: /did not accept the key/ });
  await expect(card.getByRole("group", { name: "The provider's words" })).toHaveText("invalid x-api-key");
  await expect(page.getByText("Held until you retry or send another message.")).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("img", { name: "Needs you" })).toBeVisible();
  await expectAccessible(page);

  await button(card, "Open Settings").click();
  await expect(page.getByLabel("Address")).toHaveValue(model.url);
  await page.getByLabel("API key").fill(model.key);
  await button(page, "Save").click();
  await expect(page.getByText("Key saved")).toBeVisible();
  await page.keyboard.press("Escape");
  await button(card, "Retry").click();
  await expect(replies(page)).toHaveText(["Done.", "Done."]);
  await expect(queued(page)).toHaveCount(0);
  await expect(card).toBeHidden();
});

test("an unavailable model leads to the picker, and Retry uses the new one", async ({ page, model }) => {
  model.script({ error: { status: 404, type: "not_found_error", message: "model: claude-opus-5-6" } });
  await send(page, "Hello");
  await button(page, "Choose a model").click();
  await page.getByRole("option", { name: "Claude Sonnet 5.6" }).click();
  await expect(button(page, "Model: Claude Sonnet 5.6")).toBeVisible();
  await button(page, "Retry").click();
  await expect(replies(page)).toHaveText("Done.");
  expect((await model.request(1)).model).toBe("claude-sonnet-5-6");
});

test("a content filter's stop offers to drop the turn, whose prompt returns to the composer", async ({
  page,
  model,
}) => {
  model.script({ text: "Fine." }, { text: "Well,", stop: "refusal" });
  await send(page, "Kept");
  await expect(button(page, "Copy answer")).toBeAttached();
  await send(page, "Filtered");
  await expect(page.getByText("Incomplete: the provider stopped this reply.")).toBeVisible();
  await button(page, "Drop the last turn").click();
  await expect(composer(page)).toHaveValue("Filtered");
  await expect(said(page)).toHaveText(["Kept"]);
  await expect(replies(page)).toHaveText(["Fine."]);
  await expect(conversation(page)).toContainText("Rewound 1 turn.");
});

test("a reply cut for length is marked, and Continue goes on", async ({ page, model }) => {
  model.script({ text: "The first half", stop: "length" }, { text: "and the second." });
  await send(page, "Write at length");
  await expect(page.getByText("Incomplete: the reply reached its length limit.")).toBeVisible();
  await button(page, "Continue").click();
  await expect(replies(page)).toHaveText(["The first half", "and the second."]);
});

test("only the newest failure offers Retry, and a passing error counts down", async ({ page, model }) => {
  const invalid = (message) => ({ error: { status: 400, type: "invalid_request_error", message } });
  model.script(invalid("first"), invalid("second"), { error: { status: 529, headers: { "retry-after": "50" } } });
  await send(page, "One");
  await expect(page.getByRole("group", { name: "The provider's words" })).toHaveText("first");
  await send(page, "Two");
  await expect(page.getByRole("group", { name: "The provider's words" })).toHaveText("second");
  await expect(conversation(page).getByText("refused the request")).toHaveCount(2);
  await button(page, "Retry").click();

  const countdown = page.getByRole("timer");
  await expect(countdown).toHaveText(/^Retrying in \d+ s \(1 of 3\)\.$/);
  await expect(countdown).not.toHaveText(await countdown.innerText());
  await expectAccessible(page);
  await button(page, "Stop").click();
  await expect(countdown).toBeHidden();
  await expect(replies(page)).toHaveCount(0);
});

test("a window that cannot load a part of itself says so without its token, and a reload keeps the draft", async ({
  context,
  host,
}) => {
  test.skip(host.window !== undefined, "The desktop window has no token, and loads from the disk.");
  // Not the usual page, which fails a test on any error.
  const page = await context.newPage();
  const refusal = Promise.withResolvers<void>();
  await page.route(/\/overlays-/, (route) => refusal.promise.then(() => route.abort()), { times: 1 });
  await page.goto(host.url);
  await composer(page).fill("Half a thought");
  await button(page, "Settings").click();
  refusal.resolve();
  await expect(page.getByRole("main")).toHaveText(/ran into a problem.*: assets\/overlays-/);
  await expectAccessible(page);
  await button(page, "Reload the window").click();
  await expect(composer(page)).toHaveValue("Half a thought");
});
