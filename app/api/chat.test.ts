import { expect, test } from "vitest";
import { bash, forever, startRig } from "../../e2e/support/in-process.ts";

test("pages join up into the whole conversation", async () => {
  const rig = await startRig();
  for (let n = 0; n < 80; n++) await rig.ask(`Message ${n}`);
  let page = await rig.call("chat.open", { to: "cone" });
  const entries = page.entries;
  expect(page.earlier).not.toBeNull();
  while (page.earlier) {
    page = await rig.call("chat.page", { to: "cone", from: page.earlier });
    entries.unshift(...page.entries);
  }
  expect(entries).toEqual(await rig.entries());
});

test("a chat opened in the middle of a reply has the text so far", async () => {
  const rig = await startRig();
  rig.model.script({ text: "So far", hold: forever() });
  await rig.send("Go");
  await rig.event(({ type }) => type === "draft");
  const { activity } = await rig.connect().call("chat.open", { to: "cone" });
  expect(activity.draft).toEqual([{ type: "text", text: "So far" }]);
});

test("of a chat that is not open, only what the rail shows is sent", async () => {
  const rig = await startRig();
  await rig.call("chat.close", { to: "cone" });
  await rig.ask("Go");
  expect(new Set(rig.events.map(({ type }) => type))).toEqual(new Set(["agent", "spend"]));
});

test("output cannot break out of its block in a Markdown export", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("printf '```\\n# Not a heading'")] });
  await rig.ask("Go");
  expect((await rig.call("chat.export", { format: "markdown" })).text).toContain("````\n```\n# Not a heading\n````");
});

test("a malformed call is answered with a sentence", async () => {
  const rig = await startRig();
  await expect(rig.call("constructor", {})).rejects.toThrow('no call named "constructor"');
  await expect(rig.call("agent.send", { text: 5 })).rejects.toThrow(/^text: .*string/);
  await expect(rig.call("blobs.read", { blob: "../keys.json" })).rejects.toMatchObject({ code: "invalid" });
});
