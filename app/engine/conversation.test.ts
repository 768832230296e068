import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";

const MODELS = ["anthropic/claude-opus-5-6", "openai/gpt-6.2-sol", "chat/some-model"];
const thinkAndCall = { thinking: "Let me see.", text: "Looking.", calls: [bash("echo a"), bash("echo b")] };
const thought = (request) => request.messages.some(({ thinking }) => thinking);
const images = (request) => request.messages.reduce((sum, { images = 0 }) => sum + images, 0);

async function rigWithImageRead() {
  const rig = await startRig();
  await sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } }).toFile(join(rig.folder, "a.png"));
  rig.model.script({ calls: [{ name: "read", input: { path: "a.png" } }] }, { text: "Red." });
  await rig.ask("Look");
  expect(images(rig.model.requests[1])).toBe(1);
  return rig;
}

test("a conversation moves between every pair of providers", async () => {
  const rig = await startRig();
  for (const index of [0, 1, 2, 0, 2, 1, 0]) {
    await rig.call("agent.configure", { model: MODELS[index] });
    rig.model.script(thinkAndCall, { thinking: "Enough.", text: "Seen." });
    expect(await rig.ask("Go")).toEqual({ outcome: "done", answer: "Seen." });
  }
  expect(rig.model.requests.at(-1).messages.filter(({ role }) => role === "result")).toHaveLength(14);
});

test.each(MODELS)("requests to %s only grow, across a restart, a new day and changed project notes", async (model) => {
  const rig = await startRig({
    settings: { model },
    before: ({ folder }) => writeFileSync(join(folder, "AGENTS.md"), "Use tabs."),
  });
  rig.model.script(thinkAndCall);
  await rig.ask("First");
  await rig.restart(() => writeFileSync(join(rig.folder, "AGENTS.md"), "Use spaces."));
  rig.clock.advance(86_400_000);
  await rig.ask("Second");
  await rig.ask("Third");

  const [, before, after, last] = rig.model.requests;
  expect(before.system).toContain("Use tabs.");
  expect(after.system).toBe(before.system);
  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
  expect(last.messages.filter(({ text }) => text.includes("Use spaces."))).toHaveLength(1);
  expect(last.messages.filter(({ text }) => text.includes("Today is"))).toHaveLength(1);
});

test("reasoning that the provider refuses is left out from then on", async () => {
  const rig = await startRig();
  const message = "messages.1.content.0: thinking block is bound to a different conversation";
  rig.model.script(thinkAndCall, { error: { status: 400, type: "invalid_request_error", message } });
  expect((await rig.ask("Go")).outcome).toBe("done");
  await rig.ask("More");
  expect(rig.model.requests.map(thought)).toEqual([false, true, false, false]);
});

test("an image that the provider refuses is left out, with a notice", async () => {
  const rig = await rigWithImageRead();
  rig.model.script({ error: { status: 400, type: "invalid_request_error", message: "Could not process image" } });
  expect((await rig.ask("Again")).outcome).toBe("done");
  expect(images(rig.model.requests.at(-1))).toBe(0);
  expect(await rig.entries()).toContainEqual(
    expect.objectContaining({ kind: "notice", text: expect.stringContaining("image") }),
  );
});

test("an image whose blob has gone does not break the conversation", async () => {
  const rig = await rigWithImageRead();
  rmSync(rig.home.blobs, { recursive: true });
  expect((await rig.ask("Again")).outcome).toBe("done");
  expect(images(rig.model.requests.at(-1))).toBe(0);
});

test("signatures and the system prompt never reach a client", async () => {
  const rig = await startRig();
  rig.model.script(thinkAndCall);
  await rig.ask("Go");
  const seen = JSON.stringify([rig.events, await rig.call("chat.open", { to: "cone" }), await rig.entries()]);
  expect(seen).toContain("Let me see.");
  expect(seen).not.toMatch(/"wire"|You are an agent/);
});
