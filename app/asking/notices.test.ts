import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";

const told = (rig) => rig.events.flatMap(({ notice }) => (notice ? `${notice.title}: ${notice.body}` : []));

test("a long run's end and a failure are told, a short run's is not, and new work takes it back", async () => {
  const rig = await startRig();
  const slowly = async () => {
    await rig.clock.advance(31_000);
    return { text: "## All\n\n**sorted**." };
  };
  rig.model.script({ text: "Quick." }, slowly, { error: { status: 401, message: "No." } });
  await rig.ask("One.");
  await rig.ask("Two.");
  expect(told(rig)).toEqual(["Cone has finished: All sorted."]);
  const { failure } = await rig.ask("Three.");
  expect(rig.events).toContainEqual({ type: "notice-withdrawn", id: "cone finished" });
  expect(told(rig).slice(1)).toEqual([`Cone needs you: ${failure.message}`]);
  expect((await rig.call("host.open", {})).agents).toMatchObject([{ halted: failure.message }]);
  await rig.call("conversation.new", {});
  expect(rig.events).toContainEqual({ type: "notice-withdrawn", id: "cone" });
  expect((await rig.call("host.open", {})).agents[0].halted).toBeUndefined();
});

const startScheduled = () =>
  startRig({
    before({ user }) {
      mkdirSync(join(user, ".parlor/licks"));
      writeFileSync(join(user, ".parlor/licks/crontab"), "*/10 * * * * brief Write the brief.\n");
    },
  });

test("a schedule neither hides the end of the user's work by joining it, nor takes the notice back later", async () => {
  const rig = await startScheduled();
  async function interrupted() {
    rig.clock.jump(31_000);
    await rig.call("licks.fire", { name: "brief" });
    return { text: "Sorting." };
  }
  rig.model.script(interrupted, { text: "Sorted." }, { text: "The brief." });
  await rig.ask("Sort them.");
  await rig.call("licks.fire", { name: "brief" });
  await rig.event(({ entry }) => entry?.kind === "assistant" && entry.blocks[0].text === "The brief.");
  const notices = rig.events.filter(({ type }) => type.startsWith("notice"));
  expect(notices).toMatchObject([{ notice: { title: "Cone has finished", body: "Sorted." } }]);
});

test("a rewound cone needs the user only once work is kept waiting", async () => {
  const rig = await startScheduled();
  await rig.ask("One.");
  await rig.call("rewind.apply", {});
  expect((await rig.call("host.open", {})).agents[0].halted).toBeUndefined();
  rig.clock.advance(10 * 60_000);
  expect((await rig.event(({ agent }) => agent?.halted)).agent.halted).toMatch(/until you retry or write/);
});

test("work that was handed to a scoop is told once, when the cone has the last word", async () => {
  const { promise: hold, resolve } = Promise.withResolvers();
  const rig = await startScoopRig({
    cone: [
      { calls: [calling("scoop_scoop", { name: "A", prompt: "Count" })] },
      { text: "Started." },
      { text: "Nine." },
    ],
    a: [{ text: "9", hold }],
  });
  await rig.ask("Go.");
  await rig.clock.advance(31_000);
  resolve();
  await rig.event(({ entry }) => entry?.kind === "assistant" && entry.blocks[0].text === "Nine.");
  expect((await rig.event(({ type }) => type === "notice")).notice).toMatchObject({ agent: "cone", body: "Nine." });
});
