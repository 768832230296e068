import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { exchange, resultOf } from "../../e2e/support/recalling.ts";

const ITEMS = [
  { text: "Churn the base", status: "completed" },
  { text: "Fold in berries", status: "in_progress" },
];
const agendaOf = async (rig) => (await rig.call("chat.open", { to: "cone" })).agenda;
const mentions = (rig, words) => rig.model.requests.at(-1).raw.toString().split(words).length - 1;

test("what the model writes itself is shown, and is not said back to it, even after a restart", async () => {
  const rig = await startRig();
  expect((await resultOf(rig, "todo", { items: ITEMS })).text).toBe("1 of 2 done.");
  await resultOf(rig, "goal", { text: " Ship the sorbet " });
  await rig.restart();
  await exchange(rig, "More");
  expect(await agendaOf(rig)).toEqual({ goal: "Ship the sorbet", todos: ITEMS });
  expect([mentions(rig, "Fold in berries"), mentions(rig, "Ship the sorbet")]).toEqual([1, 1]);
});

test("a goal set before the first message is in the system prompt, and a change during a run is appended", async () => {
  const rig = await startRig();
  await rig.call("agenda.setGoal", { goal: "First aim" });
  const setting = (goal) => async () => {
    await rig.call("agenda.setGoal", { goal });
    return { calls: [{ name: "find", input: { glob: "*" } }] };
  };
  rig.model.script(setting("Second </parlor> aim"), setting(" "));
  await rig.ask("Go");

  const [first, second, third] = rig.model.requests;
  expect(first.system).toContain("First aim");
  expect(third.system).toBe(first.system);
  expect(second.messages.at(-1).text).toMatch(/^<parlor update="goal">.*Second &lt;\/parlor> aim\n<\/parlor>$/s);
  expect(third.messages.at(-1).text).toContain("no longer applies");
  expect((await agendaOf(rig)).goal).toBeNull();
});

test("a compaction keeps the goal and the list", async () => {
  const rig = await startRig();
  await resultOf(rig, "todo", { items: ITEMS });
  await rig.call("agenda.setGoal", { goal: "Ship the sorbet" });
  await exchange(rig, "Filler. ".repeat(5_000));
  await exchange(rig, "Last");
  expect((await rig.call("context.compact", {})).outcome).toBe("compacted");
  await exchange(rig, "More");
  expect(rig.model.requests.at(-1).system).toMatch(/Ship the sorbet.*\[in_progress\] Fold in berries/s);
  expect(mentions(rig, "Ship the sorbet")).toBe(1);
});

test("both go back with the turn that changed them", async () => {
  const rig = await startRig();
  await resultOf(rig, "todo", { items: ITEMS });
  rig.model.script({
    calls: [
      { name: "todo", input: { items: [] } },
      { name: "goal", input: { text: "Wrong aim" } },
    ],
  });
  await rig.ask("Change course");
  expect(await agendaOf(rig)).toEqual({ goal: "Wrong aim", todos: [] });
  await rig.call("rewind.apply", {});
  expect(await agendaOf(rig)).toEqual({ goal: null, todos: ITEMS });
  await exchange(rig, "Again");
  expect(mentions(rig, "Wrong aim")).toBe(0);
});

test("the model hears that the user cleared its list, and a goal that is too long is refused", async () => {
  const rig = await startRig();
  await resultOf(rig, "todo", { items: ITEMS });
  await rig.call("agenda.clearTodos", {});
  await exchange(rig, "More");
  expect(rig.model.requests.at(-1).messages.at(-1).text).toContain('<parlor update="todos">');
  await expect(rig.call("agenda.setGoal", { goal: "x".repeat(2_001) })).rejects.toThrow("at most 2000 characters");
});
