import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";

const PLAN = "# Add mint\n\n1. Edit the menu\n2. Run the tests";
const propose = { calls: [{ name: "propose_plan", input: { plan: PLAN } }] };

async function startPlanning() {
  const rig = await startRig({ settings: { mode: "ask" } });
  await rig.call("agent.configure", { mode: "plan" });
  return {
    rig,
    card: async () => (await rig.event(({ type }) => type === "asked")).pending,
    mode: async () => (await rig.call("cones.list", {})).cones[0].mode,
    heard: async (request) => (await rig.model.request(request)).messages.map(({ text }) => text).join("\n"),
  };
}

test("a rejected plan keeps planning; an edited one ends the mode with its yes, even across a crash", async () => {
  const { rig, card, mode, heard } = await startPlanning();
  rig.model.script(propose, propose);
  const input = await rig.send("Add mint.");
  const first = await card();
  expect(first.question).toEqual({ kind: "plan", summary: "Add mint", plan: PLAN });
  await rig.call("pending.settle", { id: first.id, allowed: false, text: "Pistachio too." });
  expect(await heard(1)).toContain("Keep planning, with their note in mind: Pistachio too.");

  const { id } = await card();
  await expect(rig.call("pending.settle", { id, allowed: true, text: " " })).rejects.toThrow("The plan is empty");
  expect(await mode()).toBe("plan");
  const restarted = rig.crashAtCommit(1);
  await rig.call("pending.settle", { id, allowed: true, text: "1. Only the menu" }).catch(() => {});
  await restarted;
  expect(await mode()).toBe("ask");
  expect(await rig.outcome(input)).toMatchObject({ outcome: "done" });
  expect(await heard(2)).toContain("carry out their version now.\n\n1. Only the menu");

  const [before, , after] = rig.model.requests;
  expect([after.system, after.body.tools]).toEqual([before.system, before.body.tools]);
});

test("outside plan mode the tool raises no card", async () => {
  const rig = await startRig();
  rig.model.script(propose);
  await rig.ask("Add mint.");
  expect(rig.model.requests[1].messages.at(-1)).toMatchObject({
    isError: true,
    text: expect.stringContaining("not in plan mode"),
  });
});

test("a plan given as an answer gets a card that holds nothing up, and a plain answer gets none", async () => {
  const { rig, card, mode, heard } = await startPlanning();
  rig.model.script(
    { text: "Plan mode only reads. The menu is in menu.ts." },
    { text: PLAN },
    { text: "My plan: edit the menu." },
  );
  await rig.ask("Where is the menu?");
  expect(await rig.call("pending.list", {})).toEqual([]);

  expect(await rig.ask("Add mint.")).toMatchObject({ outcome: "done", answer: PLAN });
  expect(await card()).toMatchObject({ call: null, question: { plan: PLAN } });
  await rig.ask("Shorter.");
  const offers = await rig.call("pending.list", {});
  expect(offers).toMatchObject([{ question: { plan: "My plan: edit the menu." } }]);

  await rig.call("pending.settle", { id: offers[0].id, allowed: true, text: "Edit the menu twice." });
  expect(await heard(3)).toContain("Go ahead with this plan:\n\nEdit the menu twice.");
  expect(await mode()).toBe("ask");
});
