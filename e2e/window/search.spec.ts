import { readFile } from "node:fs/promises";
import { locateHome } from "../../app/home.ts";
import { expect, test } from "../support/fixtures.ts";
import { writeHistory } from "../support/long-history.ts";
import { button, conversation, expectAccessible, replies, said, send } from "../support/window.ts";

/** Only a host may write to its store while it runs, so the history is written while there is none. */
async function openWithHistory(page, host, history) {
  await page.goto("about:blank");
  await host.kill();
  writeHistory({ database: locateHome(host.env).database, ...history });
  await host.start();
  const paged = countPaged(page);
  await page.goto(host.url);
  return paged;
}

async function search(page, text) {
  await conversation(page).waitFor();
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("combobox", { name: "Search all conversations" }).fill(text);
  return page.getByRole("option");
}

/** The marked text, if it is what a person would see at that spot. */
const marked = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get("found") ?? [];
    const { x, y, height } = range?.getClientRects()[0] ?? {};
    return (
      range && document.elementFromPoint(x + 1, y + height / 2)?.contains(range.startContainer) && range.toString()
    );
  });

/** Counts the entries that the host sends in pages, from the next load on. */
function countPaged(page) {
  const paged = { entries: 0 };
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      paged.entries += JSON.parse(payload).output?.entries?.length ?? 0;
    }),
  );
  return paged;
}

test("a result 50,000 entries back opens at its match, deep in a folded result, without loading what lies between", async ({
  page,
  host,
  model,
}) => {
  const deep = `${"A line of no interest.\n".repeat(1_500)}The Wálrus lives in 北京.\n${"And more.\n".repeat(99)}`;
  const paged = await openWithHistory(page, host, {
    entries: 51_000,
    resultOf: (round) => (round === 300 ? deep : "-"),
  });
  await expect(await search(page, "walrus")).toHaveText([/Cone.*Tool result.*The Wálrus lives in 北京/], {
    timeout: 60_000,
  });
  await page.keyboard.press("Enter");
  await expect.poll(() => marked(page)).toBe("Wálrus");
  await expect(said(page).filter({ hasText: "Question 38" })).toBeVisible();
  expect(paged.entries).toBeLessThan(1_500);

  await host.run("send", "Meanwhile");
  expect(await marked(page)).toBe("Wálrus");
  await expect(async () => {
    await conversation(page).evaluate((log) => log.scrollBy(0, 500));
    await expect(said(page).filter({ hasText: "Question 52" })).toBeVisible({ timeout: 50 });
  }).toPass({ intervals: [0] });
  model.script({ text: "Back at the end." });
  await send(page, "Hello");
  await expect(replies(page).last()).toHaveText("Back at the end.");
  await expect(said(page).filter({ hasText: "Meanwhile" })).toBeVisible();
});

test("opening a cone does not load the whole of one endless turn", async ({ page, host }) => {
  const paged = await openWithHistory(page, host, { entries: 1, roundsPerTurn: 5_000, resultOf: () => "-" });
  await expect(button(conversation(page), "Read file-4999")).toBeVisible();
  await expect(replies(page)).toHaveText("Answer 1");
  expect(paged.entries).toBeLessThan(2_000);
});

test("a window that follows the end lets go of old pages, and can read them again", async ({ page, host }) => {
  const paged = await openWithHistory(page, host, { entries: 2_200, roundsPerTurn: 20, resultOf: () => "-" });
  const pageToTop = () =>
    expect(async () => {
      await conversation(page).press("Home");
      await expect(said(page).first()).toHaveText(/^Question 1(?!\d)/, { timeout: 100 });
    }).toPass({ intervals: [0] });

  await pageToTop();
  const once = paged.entries;
  await send(page, "Hello");
  await expect(replies(page).last()).toHaveText("Done.");
  await pageToTop();
  expect(paged.entries - once).toBeGreaterThan(1_000);
});

test("search reaches an archived cone, says when nothing matches, and a cone exports from its menu", async ({
  page,
  host,
  model,
}) => {
  model.script(
    { text: "Use **ripe** berries, and a little lemon." },
    { text: "Ripe mangoes give slightly when pressed." },
  );
  await host.run("send", "Which berries for the sorbet?");
  await host.run("cones", "new", "Fruit");
  await host.run("send", "--to", "Fruit", "How do I tell a ripe mango?");
  await host.run("cones", "use", "Cone");
  await button(page, "Cone: Cone").click();
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await expect(button(page, "Cone: Fruit")).toBeVisible();

  const options = await search(page, '"absent (');
  await expect(page.getByRole("dialog", { name: "Search" })).toContainText('Nothing matches “"absent (”');
  await page.getByRole("combobox").fill("ripe");
  await expect(options).toHaveText([/Fruit.*Reply/, /Fruit.*You/, /Cone.*archived/]);
  await expectAccessible(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(button(page, "Cone: Cone")).toBeVisible();
  await expect.poll(() => marked(page)).toBe("ripe");

  await button(page, "Cone: Cone").click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export as Markdown" }).click();
  expect((await download).suggestedFilename()).toBe("Cone.md");
  expect(await readFile(await (await download).path(), "utf8")).toBe((await host.run("export")).stdout);
});
