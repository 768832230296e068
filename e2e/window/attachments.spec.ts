import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { pdfOf, pngOf } from "../support/sample-files.ts";
import { button, composer, expectAccessible, held, queued, replies, said, send } from "../support/window.ts";

const tray = (page) => page.getByRole("list", { name: "Attachments to send" }).getByRole("listitem");
const lastSaid = (model) => model.requests.at(-1).messages.at(-1);

/** Pastes or drops files, given as their names and text, and plain text. */
function transfer(page, type, files, text = "") {
  return composer(page).evaluate(
    (box, { type, files, text }) => {
      const data = new DataTransfer();
      for (const [name, content] of Object.entries(files)) data.items.add(new File([content], name));
      if (text) data.setData("text/plain", text);
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      box.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
    },
    { type, files, text },
  );
}

test("files are picked, dropped and pasted, last through a reload, and are sent without a word", async ({
  page,
  model,
}) => {
  const chooser = page.waitForEvent("filechooser");
  await expect(composer(page)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(button(page, "Attach files")).toBeFocused();
  await page.keyboard.press("Enter");
  await (await chooser).setFiles([
    { name: "tub.png", mimeType: "image/png", buffer: await pngOf(3000, 1500) },
    { name: "menu.pdf", mimeType: "application/pdf", buffer: pdfOf("Pistachio", "Mango") },
  ]);
  await transfer(page, "dragenter", { "notes.md": "" });
  await expect(page.getByText("Drop to attach")).toBeVisible();
  await transfer(page, "drop", { "notes.md": "\uFEFFone\r\ntwo", "data.bin": "\0\0" });
  await transfer(page, "paste", { "same.md": "\uFEFFone\r\ntwo" });
  await expect(page.getByText("same.md is already attached, as notes.md.")).toBeVisible();

  await page.reload();
  await expect(tray(page)).toHaveText([/tub.png3000 × 1500/, /menu.pdf2 pages/, /notes.md/, /data.bin.*as a path/]);
  await expectAccessible(page);
  await button(page, "Remove data.bin").press("Enter");
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText("Done.");
  await expect(tray(page)).toHaveCount(0);
  expect(lastSaid(model)).toMatchObject({
    images: 1,
    pdfs: ["menu.pdf"],
    text: expect.stringContaining(">\none\ntwo\n<"),
  });
  expect(lastSaid(model).text).not.toContain("data.bin");

  await button(said(page), "tub.png").press("Enter");
  await expect(page.getByRole("dialog", { name: "tub.png" }).getByRole("img")).toHaveJSProperty("naturalWidth", 2000);
  await page.keyboard.press("Escape");
  await expect(button(said(page), "tub.png")).toBeFocused();
  await button(said(page), /^menu.pdf/).press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Mango");
  await expectAccessible(page);
});

test("a huge paste is an attachment that can be queued, edited and turned back, and Enter waits for uploads", async ({
  page,
  model,
}) => {
  const working = held("Working.");
  model.script(working.step);
  await send(page, "Start");
  const log = "a line of the log\n".repeat(1000);
  await transfer(page, "paste", {}, log);
  await expect(tray(page)).toHaveText([/Pasted text.txt17.6 KB/]);
  await send(page, "Why?", "ControlOrMeta+Enter");
  await expect(queued(page)).toHaveText([/Why\?.*Pasted text.txt/]);
  await button(queued(page), "Edit").press("Enter");
  await button(page, "Put back as text").press("Enter");
  await expect(composer(page)).toHaveValue(`Why?\n\n${log}`);
  await expect(tray(page)).toHaveCount(0);
  working.release();

  await composer(page).fill("And these?");
  await composer(page).evaluate((box) => {
    const clipboardData = new DataTransfer();
    for (let file = 1; file <= 21; file++) clipboardData.items.add(new File([`file ${file}`], `${file}.txt`));
    box.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData }));
    box.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, key: "Enter" }));
  });
  await expect(page.getByText("A message holds at most 20 attachments.")).toBeVisible();
  await expect(said(page).last().getByRole("listitem")).toHaveCount(20);

  await transfer(page, "paste", { "unsent.txt": "unsent" });
  await expect(button(page, "Remove unsent.txt")).toBeVisible();
  await composer(page).press("ArrowUp");
  await expect(composer(page)).toHaveValue("And these?");
  await expect(tray(page)).toHaveCount(20);
  await composer(page).press("ArrowUp");
  await expect(composer(page)).toHaveValue("Start");
  await expect(tray(page)).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(tray(page)).toHaveText([/unsent.txt/]);
  await expect(said(page).last()).toHaveText("Start");
});

test("files for a scoop that is starting outlast a refusal, and follow it when they are still on their way", async ({
  page,
  host,
  model,
}) => {
  const gates = { "scoops.spawn": Promise.withResolvers(), "late.txt": Promise.withResolvers() };
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage(async (message) => {
      for (const [word, gate] of Object.entries(gates)) if (String(message).includes(word)) await gate.promise;
      server.send(message);
    });
  });
  await page.goto(host.url);
  await page.reload();

  await button(page, "New scoop").press("Enter");
  await page.getByRole("textbox", { name: "Name" }).fill("Bell\u0007");
  await page.keyboard.press("Enter");
  await composer(page).and(page.getByPlaceholder(/Bell/)).fill("Read these");
  await transfer(page, "paste", { "early.txt": "quince" });
  await expect(button(page, "Remove early.txt")).toBeVisible();
  await composer(page).press("Enter");
  await transfer(page, "paste", { "late.txt": "lime" });
  gates["scoops.spawn"].resolve();

  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue("Read these");
  await expect(tray(page.getByRole("dialog"))).toHaveText([/early.txt/, /late.txt0%/]);
  await page.getByRole("textbox", { name: "Name" }).fill("Bell");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: /^Model/ })).toBeVisible();
  await expect(page.getByText("as soon as its files are ready")).toBeVisible();
  gates["late.txt"].resolve();
  await expect(said(page).getByRole("listitem")).toHaveCount(2);
  expect((await model.request(0)).messages.at(-1).text).toMatch(/^Read these.*quince.*lime/s);
});

test("a model without vision says so before sending, in the window and to parlor send", async ({
  page,
  host,
  model,
  folder,
}) => {
  writeFileSync(join(host.home, "settings.json"), '{ "models": { "anthropic/blind": { "vision": false } } }');
  writeFileSync(join(folder, "tub.png"), await pngOf(8, 8));
  writeFileSync(join(folder, "notes.txt"), Buffer.from("\uFEFFone\r\ntwo", "utf16le"));
  await page.locator("input[type=file]").setInputFiles(join(folder, "tub.png"));
  await expect(button(page, "Remove tub.png")).toBeVisible();
  await expect(page.getByText("cannot see images")).toBeHidden();
  await host.run("configure", "--model", "anthropic/blind");
  await expect(page.getByText("anthropic/blind cannot see images")).toBeVisible();

  expect(await host.run("send", "--attach", "tub.png", "--attach", "notes.txt")).toEqual({
    code: 0,
    stdout: "Done.\n",
    stderr: expect.stringContaining("cannot see images"),
  });
  expect(lastSaid(model)).toMatchObject({ images: 0, text: expect.stringContaining(">\none\ntwo\n<") });
  expect(await host.run("send", "Hi", "--attach", ".")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is a folder"),
  });
  expect(await host.run("send", "Hi", "--attach", "gone")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("gone cannot be read"),
  });
  expect(model.requests).toHaveLength(1);
});
