import { expect, test } from "vitest";
import { startSlotRig } from "../../e2e/support/slots.ts";
import { UPLOAD_PIECE_BYTES } from "../contract/attachment-limits.ts";
import { upload } from "../contract/upload.ts";

const LOG = Array.from({ length: 60_000 }, (_, index) => `line ${index + 1}\r\n`).join("");
const lastSaid = (rig) => rig.model.requests.at(-1).messages.findLast(({ role }) => role === "user").text;

async function* piecesOf(text) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += UPLOAD_PIECE_BYTES)
    yield bytes.toString("base64", at, at + UPLOAD_PIECE_BYTES);
}

test("a long attachment is a slot from its message on, and goes back with it", async () => {
  const rig = await startSlotRig();
  await rig.ask("Why?", { enclosures: [await upload(rig.call, "my app.log", piecesOf(LOG))] });
  expect(lastSaid(rig).length).toBeLessThan(5000);
  expect(rig.model.requests[0].tools).toContain("env_grep");
  const [, slot] = /slot "(my-app.log-\w+)"/.exec(lastSaid(rig));
  expect(await rig.use("env_grep", { slot, pattern: "^line 54321$" })).toMatch(/\n54321: line 54321$/);

  const { prompt } = await rig.call("rewind.apply", { turns: 2, confirmed: true });
  expect(rig.parlor().slots.list("cone")).toEqual([]);
  await rig.ask(prompt.text, { enclosures: prompt.enclosures });
  expect(rig.parlor().slots.list("cone")).toMatchObject([{ name: slot, lines: 60_000 }]);
});

test("stdin is text where it fits and a slot where it does not, and its request id joins the first message", async () => {
  const rig = await startSlotRig();
  async function pipe(stdin, requestId) {
    const command = rig.connect();
    for await (const base64 of piecesOf(stdin)) await command.call("attachments.pipe", { base64 });
    const { input } = await command.call("agent.send", { text: "Why?", requestId });
    await rig.outcome(input);
    return input;
  }
  await pipe(LOG.slice(0, 16), "short");
  expect(lastSaid(rig)).toBe("Why?\n\nline 1\nline 2");
  const input = await pipe(LOG, "long");
  expect(lastSaid(rig)).toMatch(/^Why\?\n\n<attachment.*\nline 1\n.*Slot "stdin-\w+".*\nline 60000\n<\/attachment>$/s);
  expect(await pipe(LOG, "long")).toBe(input);
  expect(rig.parlor().slots.list("cone")).toMatchObject([{ source: "stdin", lines: 60_000 }]);

  await rig.call("conversation.new", {});
  await pipe(LOG, "first");
  const { past } = await rig.call("conversation.new", {});
  expect([past.id, "cone"].map((agent) => rig.parlor().slots.list(agent).length)).toEqual([1, 0]);
});
