import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { startScoopRig } from "../../e2e/support/scoops.ts";

test("only a connection that watches hears what a scoop is doing, and only the start of it", async () => {
  const command = `sleep 600 # ${"long ".repeat(1000)}`;
  const rig = await startScoopRig({ a: [{ calls: [bash(command)] }] });
  const heard = Promise.withResolvers();
  const watcher = rig.connect((event) => event.doings?.["scoop:a"]?.call && heard.resolve(event.doings));
  expect(await watcher.call("scoops.watch", {})).toEqual({});
  await rig.call("scoops.spawn", { name: "A", prompt: "Work" });

  const doings = await heard.promise;
  expect(doings["scoop:a"].call).toEqual({ name: "bash", input: { command: command.slice(0, 120) }, done: false });
  expect(await watcher.call("scoops.watch", {})).toEqual(doings);
  expect((await rig.agents()).length).toBe(2);
  expect(rig.events.filter(({ type }) => type === "doings")).toEqual([]);
});

test.each([
  ["budget", { budgets: { day: { tokens: 20_000 } } }],
  ["provider", { providers: { anthropic: { maxConcurrent: 1 } } }],
])("a scoop that waits for the %s says so, until its request leaves", async (obstacle, settings) => {
  const first = Promise.withResolvers();
  const rig = await startScoopRig(
    { a: [{ text: "Done.", hold: first.promise }], b: [{ hold: forever() }] },
    { settings },
  );
  await rig.call("scoops.watch", {});
  await rig.call("scoops.spawn", { name: "A", prompt: "Work" });
  await rig.model.request(0);
  await rig.call("scoops.spawn", { name: "B", prompt: "Work" });
  await rig.event(({ doings }) => doings?.["scoop:b"]?.waitsFor === obstacle);
  expect((await rig.call("chat.open", { to: "scoop:b" })).activity.waitsFor).toBe(obstacle);

  rig.events.length = 0;
  first.resolve();
  await rig.event(({ doings }) => doings?.["scoop:b"]?.waitsFor === null);
  await rig.event(({ activity }) => activity?.waitsFor === null);
});
