import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { openTerminal, runInTerminal, terminalScreen } from "../support/terminal.ts";
import { composer } from "../support/window.ts";

test("three `agent … &` run side by side in the terminal, and `wait` has all their answers", async ({
  page,
  model,
}) => {
  const together = Promise.withResolvers();
  const respond = ({ messages }) => {
    if (model.requests.length === 3) together.resolve();
    return { text: `${messages[0].text} is done`, hold: together.promise };
  };
  model.script(respond, respond, respond);
  await expect(composer(page)).toBeFocused();
  await openTerminal(page);
  await runInTerminal(
    page,
    "for job in red green blue; do agent --no-persist-session --prompt $job > $job.txt & done; wait; clear; paste -d+ *.txt",
  );
  await expect(terminalScreen(page)).toContainText("blue is done+green is done+red is done");
  expect(model.requests).toHaveLength(3);
});

test("on a terminal, a one-shot shows its calls and asks at the keyboard; in the background it names the question", async ({
  page,
  model,
  host,
  folder,
}) => {
  await host.run("configure", "--mode", "ask");
  const writing = (path) => ({ calls: [{ name: "write", input: { path, content: "Hello\n" } }] });
  const asking = { calls: [{ name: "ask_user", input: { question: "Which?", choices: ["Mint", "Ube"] } }] };
  model.script(writing("yes.txt"), writing("no.txt"), asking, { text: "Wrote one." }, writing("later.txt"));
  await expect(composer(page)).toBeFocused();
  await openTerminal(page);
  const screen = terminalScreen(page);
  await runInTerminal(page, "agent --name scribe --no-persist-session . '*' Write");
  await expect(screen).toContainText(/scribe · write yes\.txt.*Allow it\?/s);
  await runInTerminal(page, "y; clear");
  await expect(screen).toContainText(/y; clear.*Allow it\?/s);
  expect(existsSync(join(folder, "yes.txt"))).toBe(false);
  await runInTerminal(page, "y");
  await expect(screen).toContainText(/no\.txt.*Allow it\?/s);
  await runInTerminal(page, "n Not that one");
  await expect(screen).toContainText(/2\. Ube.*Your answer:/s);
  await runInTerminal(page, "3");
  await expect(screen).toContainText(/from 1 to 2.*Your answer:/s);
  await runInTerminal(page, "2");
  await expect(screen).toContainText("Wrote one.");
  expect(model.requests[3].messages.at(-1).text).toBe("The user chose: Ube");
  expect(["yes.txt", "no.txt"].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
  expect(model.requests[2].messages.at(-1).text).toContain("Not that one");

  await runInTerminal(page, "clear; agent --no-persist-session . '*' Write &");
  await expect(screen).toContainText("parlor approve");
});
