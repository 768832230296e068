import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { loading, logOf, pieceIn, running } from "../support/programs.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { button, conversation, expectAccessible, replies, send } from "../support/window.ts";

const chunk = { op: "chunk", from: "log", maxChars: 1_000 };
const never = new Promise(() => {});

test.beforeEach(async ({ user }) => {
  const models = { "anthropic/claude-opus-5-6": { usdPerMillion: { input: 5, output: 25 } } };
  await mkdir(user.home);
  await writeFile(join(user.home, "settings.json"), JSON.stringify({ models }));
});

test("a large program asks first, shows its progress through a reload and a kill -9, and repeats no finished call", async ({
  page,
  model,
  host,
  folder,
}) => {
  await writeFile(join(folder, "app.log"), logOf(800));
  const finished = [];
  let holds = true;
  function respond(request) {
    const piece = pieceIn(request);
    if (!piece) return { text: "One piece could not be read." };
    if (holds && finished.length >= 30) return { hold: never };
    finished.push(piece.place);
    if (piece.combines) return { text: "Nothing unusual." };
    return piece.place.endsWith(":701-710") ? { text: "No", stop: "refusal" } : { text: "All served." };
  }
  const plan = running(
    chunk,
    { op: "map", name: "faults", prompt: "Quote each fault." },
    { op: "reduce", prompt: "Merge them." },
  );
  model.script({ calls: [loading("app.log"), plan] }, ...Array(90).fill(respond));
  await send(page, "Find every fault in app.log");

  const card = page.getByRole("region", { name: "Run this large program?" });
  await expect(card.getByRole("definition")).toHaveText([/^\$\d/, "81", /k$/]);
  expect((await host.run("pending")).stdout).toMatch(/about 81 model calls, for about \$.*Quote each fault/s);
  await expectAccessible(page);
  await expect(button(card, "Run it")).toBeEnabled();
  await button(card, "Run it").press("Enter");

  const bar = page.getByRole("progressbar", { name: "Pieces of faults" });
  await expect(bar).toHaveAttribute("aria-valuenow", "30");
  await page.reload();
  await expect(bar).toHaveAttribute("aria-valuenow", "30");
  await expect(conversation(page)).toContainText(/30 model calls\s*Spent \$/);
  await expectAccessible(page);

  await host.kill();
  holds = false;
  await host.start();
  await expect(replies(page).last()).toHaveText("One piece could not be read.");
  expect(finished).toHaveLength(81);

  await page.reload();
  await expect(button(conversation(page), /^Worked/)).toHaveAttribute("aria-expanded", "false");
  await button(conversation(page), /^Ran a program partial · 81 calls · \$/).press("Enter");
  await expect(page.getByRole("list", { name: "Steps of the program" })).toContainText(
    /1 failed\s*Read 79 of 80 pieces/,
  );
  await expectAccessible(page);
});

test("a program's scoops are in the rail until Stop ends them", async ({ page, model, folder }) => {
  await writeFile(join(folder, "app.log"), logOf(20));
  const plan = running(chunk, { op: "map", prompt: "Explain each fault.", scoop: true });
  model.script({ calls: [loading("app.log"), plan] }, { hold: never }, { hold: never });
  await send(page, "Explain the faults");
  expect(scoopOf(await model.request(2))).toMatch(/^app-log/);
  const scoops = page.getByRole("navigation").getByText(/^app\.log:\d+-\d+$/);
  await expect(scoops).toHaveCount(2);

  await page.keyboard.press("Escape");
  await Promise.all(model.requests.map(({ closed }) => closed));
  await expect(scoops).toHaveCount(0);
  await expect(page.getByRole("progressbar", { name: /^Pieces/ })).toHaveCount(0);
});
