import { writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { exchange, nextPage, resultOf } from "../../e2e/support/recalling.ts";

const recall = (rig, input, to?) => resultOf(rig, "recall", input, to);
const windowOf = (contextWindow) => ({
  model: "chat/local",
  models: { "chat/local": { contextWindow } },
  compact: { at: null },
});

test("an address gives messages, calls and results verbatim, however it is written, and never reasoning", async () => {
  const rig = await startRig({ before: ({ folder }) => writeFileSync(join(folder, "a"), "In the file") });
  rig.model.script({ thinking: "Private musing", text: "Looking.", calls: [{ name: "read", input: { path: "a" } }] });
  await rig.ask("First  words\r\n\tas typed ");
  const [user, reply, result] = await rig.entries();

  for (const address of [`#${user.id}-${result.id}`, ` ${result.id} – #${user.id} `])
    expect((await recall(rig, { address })).text).toBe(
      `[#${user.id} user]\n${user.text}\n[#${reply.id} you]\nLooking.\nread({"path":"a"})\n[#${result.id} result]\n${result.text}`,
    );
  expect((await recall(rig, { query: "private musing" })).text).toContain("Nothing holds");
});

test("a call that cannot be answered says how to correct it", async () => {
  const rig = await startRig();
  for (const [input, sentence] of [
    [{}, "Give an address or a query"],
    [{ address: "the start" }, "looks like #12"],
    [{ address: "#9000" }, "Nothing was said at #9000"],
    [{ address: "#1", offset: 500 }, "ends before offset 500"],
  ])
    expect(await recall(rig, input)).toMatchObject({ isError: true, text: expect.stringContaining(sentence) });
});

test("another cone's entries and a dropped turn's are out of reach", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Other" });
  await exchange(rig, "mine: walrus");
  await exchange(rig, "theirs: walrus", "Noted.", "Other");
  await exchange(rig, "dropped: walrus");
  await rig.call("rewind.apply", {});
  for (const input of [{ query: "walrus" }, { address: "#1-999" }])
    expect((await recall(rig, input)).text.match(/\w+: walrus/g)).toEqual(["mine: walrus"]);
});

test.each([
  ["one long line in three-byte characters", "数".repeat(9_000), 8_000],
  ["more lines than a result may have", "x\n".repeat(5_000), 1_000_000],
])("pages of %s are never cut again, and join up exactly", async (_, text, window) => {
  let joined = "";
  const rig = await startRig({
    settings: windowOf(window),
    respond({ messages, tools }) {
      const last = messages.findLast(({ role }) => role === "result");
      if (tools.length === 0) return { text: "Summary." };
      if (!last) return { calls: [{ name: "recall", input: { address: "#1" } }] };
      joined += last.text.replace(/^\[#1 user.*\]\n/, "").replace(/\n\[More: .*$/, "");
      return nextPage(last.text) ? { calls: [{ name: "recall", input: nextPage(last.text) }] } : { text: "Done." };
    },
  });
  expect((await rig.ask(text)).outcome).toBe("done");
  expect(joined).toBe(text);
});

test("an image comes back as an image after a compaction has dropped it, also in a small window", async () => {
  const rig = await startRig({
    settings: { ...windowOf(8_000), model: "anthropic/small", models: { "anthropic/small": { contextWindow: 8_000 } } },
    respond: () => ({ text: "Done." }),
  });
  await sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } }).toFile(join(rig.folder, "a.png"));
  await resultOf(rig, "read", { path: "a.png" });
  const { id, text } = (await rig.entries()).find(({ images }) => images);
  await exchange(rig, "Something else");
  await rig.call("context.compact", {});
  await exchange(rig, "And now?");
  const { messages } = rig.model.requests.at(-1);
  expect(messages.filter(({ images }) => images > 0)).toEqual([]);
  expect(messages[0].text).toContain(`Images are gone from view. recall shows them again: #${id}.`);
  expect(await recall(rig, { address: `#${id}` })).toMatchObject({ images: 1, text: `[#${id} result]\n${text}` });
});

test("a query puts whole words first, pages on, and is not crowded by earlier recalls", async () => {
  const rig = await startRig();
  for (const key of [1, 10, 11, 12, 13, 14, 15, 16, 17, 18]) await exchange(rig, `key-${key} is set`);
  const keysIn = ({ text }) => text.match(/(?<=key-)\d+/g).map(Number);
  const first = await recall(rig, { query: "KEY-1" });
  expect(keysIn(first)).toEqual([1, 18, 17, 16, 15, 14, 13, 12]);
  expect(first.text).toContain("offset 8");
  expect(keysIn(await recall(rig, { query: "KEY-1", offset: 8 }))).toEqual([11, 10]);
  expect(await recall(rig, { query: "KEY-1" })).toEqual(first);
  expect(keysIn(await recall(rig, { query: "set key-1", address: "#1-3" }))).toEqual([1]);
});

test("a match in a long entry comes with what surrounds it, and an offset that leads there", async () => {
  const rig = await startRig();
  await exchange(
    rig,
    `${"Crème brûlée ﬁlls this line.\n".repeat(900)}The pässword is swordfish.\n${"More.\n".repeat(900)}`,
  );
  const { text } = await recall(rig, { query: "password" });
  expect(text).toContain("The pässword is swordfish.");
  expect(text.length).toBeLessThan(3_000);
  const [, offset, excerpt] = /offset (\d+).*?\]\n(.*)/s.exec(text);
  expect((await recall(rig, { address: "#1", offset: Number(offset) })).text).toContain(`continued]\n${excerpt}`);
});
