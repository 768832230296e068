import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";

const told = (rig) => rig.events.flatMap(({ notice }) => (notice ? `${notice.title}: ${notice.body}` : []));

test("a long run's end and a failure are told, a short run's is not, and new work takes it back", async () => {
  const rig = await startRig();
  const slowly = async () => {
    await rig.clock.advance(31_000);
    return { text: "All\n\nsorted." };
  };
  rig.model.script({ text: "Quick." }, slowly, { error: { status: 401, message: "No." } });
  await rig.ask("One.");
  await rig.ask("Two.");
  expect(told(rig)).toEqual(["Cone has finished: All sorted."]);
  const { failure } = await rig.ask("Three.");
  expect(rig.events).toContainEqual({ type: "notice-withdrawn", id: "cone" });
  expect(told(rig).slice(1)).toEqual([`Cone needs you: ${failure.message}`]);
  expect((await rig.call("host.open", {})).agents).toMatchObject([{ halted: failure.message }]);
  await rig.ask("Four.");
  expect((await rig.call("host.open", {})).agents[0].halted).toBeUndefined();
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
