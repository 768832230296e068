import { collectProblems, expect, test } from "../support/fixtures.ts";
import { button, composer, held, queued, replies, said, send } from "../support/window.ts";

test("two windows show one truth, and what is done in either happens once", async ({ page, context, host, model }) => {
  test.skip(Boolean(host.window), "The desktop app has one window.");
  const other = await context.newPage();
  const problems = collectProblems(other);
  await other.goto(host.url);
  const both = (check) => Promise.all([page, other].map(check));
  const first = held("Thinking it over");
  const call = { name: "bash", input: { command: "echo once", unsandboxed: true } };
  model.script({ ...first.step, calls: [call] }, { text: "It ran." }, { text: "And that too." });

  await send(page, "Start");
  await both((one) => expect(replies(one)).toContainText("Thinking it over"));
  await send(other, "Afterwards", "ControlOrMeta+Enter");
  await both((one) => expect(queued(one)).toHaveCount(1));
  first.release();
  await expect(button(page, /^Allow/).first()).toBeVisible();
  await button(other, /^Allow/)
    .first()
    .click();

  await both((one) => expect(replies(one).last()).toContainText("And that too."));
  await both((one) => expect(said(one)).toHaveText([/Start/, /Afterwards/]));
  await both((one) => expect(button(one, /^Allow/)).toHaveCount(0));
  await both((one) => expect(composer(one)).toHaveValue(""));
  expect(model.requests).toHaveLength(3);
  expect(problems).toEqual([]);
});
