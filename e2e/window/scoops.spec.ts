import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { calling, following } from "../support/scoops.ts";
import { button, composer, conversation, expectAccessible, held, send, UNTIL_GO } from "../support/window.ts";

const rail = (page) => page.getByRole("navigation", { name: "Agents" });
const row = (page, name) => button(rail(page), new RegExp(`^${name} `));
const play = (model, scripts) => model.script(...Array(40).fill(following(scripts)));

test("a scoop is spawned, renamed and dropped from the rail, and stays readable", async ({ page, model, host }) => {
  mkdirSync(join(host.home, "agents"), { recursive: true });
  writeFileSync(join(host.home, "agents/broken.md"), "---\nname: [\n---\n");
  play(model, { taster: [{ text: "Pistachio wins." }] });

  await button(page, "New scoop").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Taster");
  await expect(page.getByRole("dialog")).toContainText("broken.md");
  await page.getByRole("combobox", { name: "Role" }).selectOption("scout");
  await page.getByRole("textbox", { name: "Prompt" }).fill("Taste them");
  await expectAccessible(page);
  await button(page, "Start scoop").click();
  await expect(conversation(page)).toContainText("Pistachio wins.");
  await expect(row(page, "Taster")).toHaveAttribute("aria-current", "page");
  await expect(button(page, "Back to Cone")).toBeVisible();
  await expect(button(page, /^(Folder|Mode):/)).toHaveCount(0);
  expect(model.requests.map(scoopOf)).toEqual(["taster"]);

  await button(page, "Actions for Taster").click();
  await page.getByRole("menuitem", { name: "Rename…" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("Judge");
  await page.keyboard.press("Enter");
  await button(page, "Actions for Judge").click();
  await page.getByRole("menuitem", { name: "Drop" }).click();
  await expect(page.getByText("Judge was dropped.")).toBeVisible();
  await expect(composer(page)).toHaveCount(0);

  await page.reload();
  await button(page, "Dropped").click();
  await row(page, "Judge").click();
  await expect(conversation(page)).toContainText("Pistachio wins.");

  await page.keyboard.press("ControlOrMeta+1");
  await expect(button(page, "Cone: Cone")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("dialog").getByRole("combobox").fill("Pistachio");
  await page.getByRole("option").first().click();
  await expect(button(page, "Scoop: Judge")).toBeVisible();
});

test("a new scoop takes typing before the host answers, and a refusal loses nothing", async ({ page, host, model }) => {
  let answer = Promise.withResolvers();
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage(async (message) => {
      if (String(message).includes("scoops.spawn")) await answer.promise;
      server.send(message);
    });
  });
  await page.goto(host.url);
  await page.reload();
  play(model, {});

  await button(page, "New scoop").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Bell\u0007");
  await page.keyboard.press("Enter");
  await composer(page).and(page.getByPlaceholder(/Bell/)).fill("Ring it");
  answer.resolve();
  await expect(page.getByRole("alert")).toHaveText("A name cannot hold control characters.");
  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue("Ring it");

  answer = Promise.withResolvers();
  await page.getByRole("textbox", { name: "Prompt" }).fill("");
  await page.getByRole("textbox", { name: "Name" }).fill("Bell");
  await page.keyboard.press("Enter");
  await expect(row(page, "Bell")).toContainText("Starting…");
  await expect(composer(page)).toBeFocused();
  await page.keyboard.type("Early\n");
  answer.resolve();
  await expect(conversation(page)).toContainText("Answer of bell.");
  await expect(composer(page)).toHaveValue("");
});

test("a fan-out shows live in the rail, and its card leads to each scoop", async ({ page, model, folder, host }) => {
  const slow = held("Still **tasting**.");
  play(model, {
    cone: [
      {
        calls: [
          calling("scoop_scoop", { name: "Churner", prompt: "Churn" }),
          calling("scoop_scoop", { name: "Taster", role: "scout", prompt: "Taste" }),
          calling("scoop_wait", { scoop_names: ["churner", "taster"] }),
        ],
      },
    ],
    churner: [{ calls: [calling("bash", { command: UNTIL_GO })] }],
    taster: [slow.step],
  });
  await send(page, "Go");
  await expect(row(page, "Churner")).toContainText(/\d+ s.*Running echo started/);
  await expect(row(page, "Taster")).toContainText("Thinking");
  slow.release();
  await expect(row(page, "Taster").getByRole("img", { name: "Unread" })).toBeVisible();
  writeFileSync(join(folder, "go"), "");

  const card = page.getByRole("article", { name: "Lick: 2 of 2 scoops finished" });
  await expect(card.locator("strong")).toHaveText("tasting");
  await expect(rail(page).getByRole("img", { name: "Unread" })).toHaveCount(0);
  await expectAccessible(page);
  await button(card, "Open Taster").click();
  await expect(conversation(page).getByRole("article", { name: "Cone" })).toHaveText("From ConeTaste");
  await page.keyboard.press("ControlOrMeta+2");
  await expect(button(page, "Scoop: Churner")).toBeVisible();

  // A card that is older than the scoop's last answer does not stand for it.
  await page.keyboard.press("ControlOrMeta+1");
  await expect(card).toBeVisible();
  await host.run("send", "--to", "scoop:taster", "More");
  await expect(row(page, "Taster").getByRole("img", { name: "Unread" })).toBeVisible();
  await row(page, "Taster").click();
  await expect(rail(page).getByRole("img", { name: "Unread" })).toHaveCount(0);
});

test("a scoop that asks for more has one card, which is found from anywhere", async ({ page, model }) => {
  play(model, {
    cone: [
      {
        calls: [calling("scoop_scoop", { name: "Writer", prompt: "Write" }), calling("scoop_scoop", { name: "Other" })],
      },
    ],
    writer: [{ calls: [calling("write", { path: "menu.txt", content: "Mango" })] }],
  });
  await send(page, "Go");
  await expect(conversation(page)).toContainText("Writer asks for more");
  await expect(conversation(page)).toContainText("Writer asks:");
  await expect(button(page, "Confirm")).toHaveCount(0);
  await expect(rail(page).getByRole("img", { name: "1 question for you" })).toHaveCount(2);

  await row(page, "Other").click();
  await button(page.getByRole("region", { name: "A scoop asks" }), "Review").click();
  await button(page, /^Allow( once)?$/).click();
  await expect(conversation(page)).toContainText("Answer of writer.");
  await expect(rail(page).getByRole("img", { name: /for you/ })).toHaveCount(0);
});
