import { expect, test } from "vitest";
import { bash } from "../../e2e/support/in-process.ts";
import { exchange } from "../../e2e/support/recalling.ts";
import { startSlotRig } from "../../e2e/support/slots.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";

const numbered = (count, say = (line) => `line ${line} é${"·".repeat(line % 40)}`) =>
  Array.from({ length: count }, (_, index) => `${say(index + 1)}\n`).join("");
const withoutNote = (page) => page.replace(/\[[^\n]*\]$/, "");

test("the tools are listed once a slot appears, and its text is sent only when fetched", async () => {
  const rig = await startSlotRig();
  await exchange(rig, "Hello");
  expect(rig.model.requests[0].tools.filter((name) => name.startsWith("env_"))).toEqual([]);
  expect(rig.model.requests[0].raw.length / BYTES_PER_TOKEN).toBeLessThan(6_000);
  const cut = await rig.use("bash", bash("seq 100000").input);
  const slot = /The slot "(.+?)"/.exec(cut)[1];
  expect(rig.model.requests.at(-1).tools).toContain("env_grep");
  expect(rig.model.requests.at(-1).raw.includes("54321")).toBe(false);
  await rig.crash();
  expect(await rig.use("env_grep", { slot, pattern: "^54321$" })).toBe(`1 matching line in "${slot}".\n54321: 54321`);
  expect(await rig.use("env_digest")).toContain(
    `${slot}: 575.1 KB, 100000 lines, about 170000 tokens (output of bash)`,
  );
});

test("any line of a large slot is found by its number, and an offset knows its line", async () => {
  const rig = await startSlotRig({ "logs/a.log": numbered(30_000), "logs/b.log": numbered(60_000) });
  await rig.use("env_load", { path: "logs" });
  for (const line of [1, 12_345, 59_999]) {
    const text = await rig.use("env_read", { slot: "logs", file: "b.log", line, maxChars: 55 });
    expect(text).toMatch(new RegExp(`^line ${line} é.*\\[logs/b.log:${line}\\b`, "s"));
  }
  const peek = await rig.use("env_peek", { slot: "logs", file: "logs/b.log" });
  expect(peek).toMatch(/^logs\/b.log, 60000 lines:\n1: line 1 é·\n.*\n…\n59996: .*\n60000: line 60000 é$/s);
  expect(await rig.use("env_stat", { slot: "logs" })).toMatch(
    /2 files, 4.5 MB, 90000 lines.*\nlogs\/a.log: 1.5 MB, 30000 lines/,
  );
  const [, example] = /env_read (.*)/.exec(await rig.use("env_chunk", { slot: "logs", maxChars: 1000, skip: 3000 }));
  const piece = await rig.use("env_read", JSON.parse(example));
  const [first, last] = [/^line (\d+)/.exec(piece)[1], /line (\d+) é·*\n\[/.exec(piece)[1]];
  expect(piece.endsWith(`[logs/b.log:${first}-${last}.]`)).toBe(true);
});

test("in a small window, pages are never cut, and together hold every match and every character", async () => {
  const text = numbered(400, (line) => `${line} ${"語😀".repeat(line % 20)}`);
  const rig = await startSlotRig({ "a.txt": text }, { settings: { compact: { at: 20_000 } } });
  await rig.use("env_load", { path: "a.txt" });
  const read = await rig.pages("env_read", { slot: "a.txt", maxChars: 1_000_000 });
  expect(read.length).toBeGreaterThan(1);
  expect(read.map(withoutNote).join("")).toBe(text);
  const found = await rig.pages("env_grep", { slot: "a.txt", pattern: "😀", limit: 1000 });
  expect(found.join("\n").match(/^\d+: /gm)).toHaveLength(380);
  expect(await rig.use("env_read", { slot: "a.txt", offset: 3, maxChars: 1 })).toMatch(/^😀\n\[a.txt:1\. More/);
});

test("each wrong call is told how to mend itself", async () => {
  const rig = await startSlotRig({ "d/a.txt": "one\n", "d/b.txt": "two\n" });
  await rig.use("env_load", { path: "d" });
  const slot = "d";
  for (const [tool, input, says] of [
    ["env_read", { slot }, "maxChars must be a whole number of at least 1, such as 4000"],
    ["env_read", { slot, maxChars: 9, line: 2 }, "Set file to one that env_stat lists, such as: d/a.txt, d/b.txt"],
    ["env_read", { slot, maxChars: 9, offset: 8 }, "ends at offset 8. Use a smaller offset"],
    ["env_peek", { slot, file: "a.txt", line: 7 }, "d/a.txt has lines 1 to 1"],
    ["env_peek", { slot, file: "c.txt" }, "has no file c.txt"],
    ["env_stat", { slot: "e" }, "The slots are: d, transcript"],
    ["env_grep", { slot, pattern: "a(" }, "Put \\ before a literal"],
    ["env_grep", { slot, pattern: "((a{999}){999}){999}" }, "The pattern is not valid"],
    ["env_grep", { slot, pattern: "o", skip: 2 }, "Use a smaller skip"],
  ])
    expect(await rig.use(tool, input)).toContain(says);
});

test("a pattern that would backtrack for ever, on one line of 8 MB, gets a short answer", async () => {
  const rig = await startSlotRig({ line: `${"a".repeat(8_000_000)}!` });
  await rig.use("env_load", { path: "line" });
  expect(await rig.use("env_grep", { slot: "line", pattern: "^(a+)+$" })).toBe('0 matching lines in "line".');
  expect(await rig.use("env_grep", { slot: "line", pattern: "." })).toMatch(/^1 .*\n1 \(offset 0\): a{400}…$/);
  expect(await rig.use("env_peek", { slot: "line" })).toMatch(/\n1: a{200}…$/);
});

test("the transcript's lines carry the addresses that recall takes, and a search does not find earlier ones' results", async () => {
  const rig = await startSlotRig();
  await exchange(rig, "First line\nthe walrus is 7 years old");
  const search = () => rig.use("env_grep", { slot: "transcript", pattern: "walrus" });
  const found = await search();
  const [, address] = /^1 matching.*\n2: \[(#\d+) user\] the walrus is 7 years old$/.exec(found);
  expect(await rig.use("recall", { address })).toContain("First line");
  expect(await search()).toBe(found);

  const [look, say] = [
    { name: "env_grep", input: { slot: "transcript", pattern: "\\] 42$" } },
    bash("echo $((6 * 7))"),
  ];
  rig.model.script({ calls: [look] }, { text: "Again.", calls: [look] }, { calls: [say] }, { calls: [look] });
  await rig.ask("Go on");
  const results = (await rig.entries()).filter(({ kind }) => kind === "result").slice(-4);
  expect(results.map(({ text }) => text.slice(0, 2))).toEqual(["0 ", "0 ", "42", "1 "]);
});

test("a model with a window of 8,000 tokens reads every page of a slot, through compactions", async () => {
  const text = numbered(300);
  let read = "";
  const rig = await startSlotRig(
    { a: text },
    {
      contextWindow: 8_000,
      settings: { models: { "anthropic/claude-opus-5-6": { contextWindow: 8_000 } } },
      respond({ messages, tools }) {
        if (tools.length === 0) return { text: "Summary." };
        const last = messages.findLast(({ role }) => role === "result")?.text;
        if (!last) return { calls: [{ name: "env_load", input: { path: "a" } }] };
        if (last.startsWith("Slot")) return { calls: [{ name: "env_read", input: { slot: "a", maxChars: 99_999 } }] };
        read += withoutNote(last);
        const onward = /More: env_read (.*)\]$/.exec(last)?.[1];
        return onward ? { calls: [{ name: "env_read", input: JSON.parse(onward) }] } : { text: "Done." };
      },
    },
  );
  expect((await rig.ask("Read a.")).outcome).toBe("done");
  expect(read).toBe(text);
  expect((await rig.entries()).some(({ kind }) => kind === "summary")).toBe(true);
});
