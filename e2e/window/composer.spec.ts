import { expect, test } from "../support/fixtures.ts";
import {
  button,
  composer,
  conversation,
  expectAccessible,
  held,
  queued,
  replies,
  said,
  send,
  UNTIL_GO,
} from "../support/window.ts";

test("Enter does not send while an IME is composing, and Shift+Enter breaks the line", async ({ page, model }) => {
  await composer(page).click();
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await keyboard.send("Input.insertText", { text: "日本" });
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("next");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText("Done.");
  expect(model.requests.map(({ messages }) => messages.at(-1)?.text)).toEqual(["日本\nnext"]);
  await expect(said(page)).toHaveCount(1);
});

test("queued messages can be edited and taken back, and the transcript marks a follow-up", async ({ page, model }) => {
  const reply = held("On it.");
  model.script(reply.step);
  await send(page, "Start");
  await expect(replies(page)).toHaveText("On it.");
  await send(page, "A steer");
  await send(page, "A follow-up", "ControlOrMeta+Enter");
  await expect(queued(page)).toHaveText(["SteerA steer", "Follow-upA follow-up"]);
  await expectAccessible(page);

  await composer(page).fill("Typed");
  await button(queued(page).first(), "Edit").click();
  await expect(composer(page)).toHaveValue("Typed\n\nA steer");
  await button(page, "Take back").click();
  await expect(queued(page)).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(queued(page)).toHaveCount(1);

  reply.release();
  await expect(said(page)).toHaveText(["Start", "Follow-upA follow-up"]);
  await expect(replies(page)).toHaveText(["On it.", "Done."]);
});

test("Esc closes a menu or dialog first, then stops the command and returns queued text", async ({ page, model }) => {
  model.script({
    calls: [
      { name: "bash", input: { command: UNTIL_GO } },
      { name: "write", input: { path: "a", content: "" } },
    ],
  });
  await send(page, "Start");
  await expect(conversation(page).getByText("started", { exact: true })).toBeVisible();
  await expect(button(page, "Write a waiting")).toBeVisible();
  await send(page, "Queued");

  for (const opener of [/^Thinking:/, /^Model:/, /^Settings$/]) {
    await button(page, opener).click();
    const popup = page.getByRole("menu").or(page.getByRole("dialog"));
    await expect(popup).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(popup).toBeHidden();
  }
  await send(page, "Queued too");
  await expect(queued(page)).toHaveCount(2);

  await composer(page).fill("Typed");
  await page.keyboard.press("Escape");
  await expect(composer(page)).toHaveValue("Typed\n\nQueued\n\nQueued too");
  await expect(conversation(page).getByText("Stopped", { exact: true })).toBeVisible();
  await expect(replies(page)).toHaveCount(0);
  await button(page, "Continue").click();
  await expect(replies(page)).toHaveText("Done.");
});

test("a message whose receipt is lost stays in the composer, is resent, and arrives once", async ({
  page,
  model,
  shell,
}) => {
  test.skip(shell === "electron", "The desktop window has no socket to cut.");
  const sent: string[] = [];
  const cut = Promise.withResolvers<() => void>();
  await page.routeWebSocket(/socket$/, (window) => {
    const host = window.connectToServer();
    window.onMessage((message) => {
      if (String(message).includes("agent.send") && sent.push(String(message)) === 1) {
        host.onMessage(() => {});
        cut.resolve(() => window.close());
      }
      host.send(message);
    });
  });
  await page.reload();
  await composer(page).fill("Only once");
  await page.keyboard.press("Enter");
  await model.request(0);
  await page.keyboard.type("More");
  await expect(composer(page)).toHaveValue("Only onceMore");

  (await cut.promise)();
  await expect(composer(page)).toHaveValue("More");
  await expect(said(page)).toHaveText(["Only once"]);
  await expect(replies(page)).toHaveText("Done.");
  expect(sent).toHaveLength(2);
  expect(model.requests).toHaveLength(1);
});

test("a message sent while the host is away goes when it is back, and Settings opens meanwhile", async ({
  page,
  host,
}) => {
  await send(page, "First");
  await expect(replies(page)).toHaveText("Done.");
  await page.waitForLoadState("networkidle");
  await host.kill();
  await composer(page).fill("Second");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This will be sent as soon as Parlor is back.")).toBeVisible();
  await button(page, "Settings").click();
  await button(page, "Close").click();
  await host.start();
  await expect(said(page)).toHaveText(["First", "Second"]);
  await expect(composer(page)).toHaveValue("");
});

test("a missed event makes the window load again", async ({ page, shell }) => {
  test.skip(shell === "electron", "The desktop window has no socket to cut.");
  await page.routeWebSocket(/socket$/, (window) => {
    window.connectToServer().onMessage((message) => {
      if (JSON.parse(String(message)).event?.entry?.kind !== "user") window.send(message);
    });
  });
  await page.reload();
  await send(page, "Never announced");
  await expect(said(page)).toHaveText(["Never announced"]);
  await expect(replies(page)).toHaveText(["Done."]);
});

test("a message past the limit is refused with the limit, and stays", async ({ page }) => {
  await composer(page).fill("word ".repeat(200_001));
  await page.keyboard.press("Enter");
  await expect(page.getByText("A message holds at most 1,000,000 characters.")).toBeVisible();
  expect(await composer(page).inputValue()).toHaveLength(1_000_005);
});

test("queued text returns once, though Stop's reply is lost or Stop comes from a command", async ({
  page,
  host,
  model,
}) => {
  model.script(held("One").step, held("Two").step);
  const cutAt = new Set(["agent.stop", "input.collect"]);
  await page.routeWebSocket(/socket$/, (window) => {
    const server = window.connectToServer();
    window.onMessage((message) => {
      const { call } = JSON.parse(String(message));
      if (!cutAt.delete(call)) return server.send(message);
      // The Stop arrives and is not answered; word that its text was collected does not arrive.
      if (call === "input.collect") return void window.close();
      server.onMessage(() => window.close());
      server.send(message);
    });
  });
  await page.reload();
  await send(page, "Start");
  await model.request(0);
  await send(page, "Queued");
  await button(page, "Stop").click();
  await expect(composer(page)).toHaveValue("Queued");

  await host.run("send", "--no-wait", "Again");
  await model.request(1);
  await host.run("send", "--no-wait", "Queued too");
  await expect(queued(page)).toHaveCount(1);
  await host.run("stop");
  await expect(composer(page)).toHaveValue("Queued\n\nQueued too");
});
