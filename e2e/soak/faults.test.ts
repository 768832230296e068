import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../support/in-process.ts";

const YEAR_MS = 365 * 24 * 3_600_000;
const write = (path) => ({ name: "write", input: { path, content: "Text" } });

test("a cone's folder that is deleted mid-run is named in each result, and work goes on once it is back", async () => {
  const rig = await startRig();
  const deleteFolder = () => {
    rmSync(rig.folder, { recursive: true });
    const looks = [
      { name: "read", input: { path: "a.txt" } },
      { name: "grep", input: { pattern: "Text" } },
      { name: "find", input: { glob: "*" } },
    ];
    return { calls: [bash("echo hello > b.txt"), write("c.txt"), ...looks] };
  };
  rig.model.script({ calls: [write("a.txt"), bash("true")] }, deleteFolder);
  expect((await rig.ask("Go")).outcome).toBe("done");

  const results = (await rig.entries()).filter(({ kind }) => kind === "result").slice(2);
  const named = { status: "error", text: expect.stringMatching(/working folder .*project/) };
  expect(results).toMatchObject([named, named, named, named, named]);
  expect(existsSync(rig.folder)).toBe(false);
  expect((await rig.call("rewind.preview", {})).turns).toBe(1);
  await rig.restart();

  mkdirSync(rig.folder);
  rig.model.script({ calls: [bash("echo back > d.txt")] });
  await rig.ask("Again");
  expect(readFileSync(join(rig.folder, "d.txt"), "utf8")).toBe("back\n");
  await rig.call("rewind.apply", {});
  expect(existsSync(join(rig.folder, "d.txt"))).toBe(false);
});

test.each([YEAR_MS, -YEAR_MS])("a clock that jumps by %i ms mid-run loses no card, order or rewind", async (byMs) => {
  const rig = await startRig({ settings: { mode: "ask" } });
  writeFileSync(join(rig.folder, "a.txt"), "Before");
  const jumpThenAsk = () => {
    rig.clock.jump(byMs);
    return { calls: [bash("echo After > a.txt")] };
  };
  rig.model.script(jumpThenAsk);
  const input = await rig.send("First");
  const { pending } = await rig.event(({ type }) => type === "asked");
  await rig.crash();
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  expect((await rig.outcome(input)).outcome).toBe("done");
  await rig.ask("Second");

  const entries = await rig.entries();
  expect(entries.flatMap(({ kind, text }) => (kind === "user" ? text : []))).toEqual(["First", "Second"]);
  expect(JSON.stringify([entries, await rig.call("usage.models", {})])).not.toMatch(/": ?-\d/);
  await rig.call("rewind.apply", { turns: 2 });
  expect(readFileSync(join(rig.folder, "a.txt"), "utf8")).toBe("Before");
});

test("the database grows by a reply's content, however many deltas it came in", async () => {
  const rig = await startRig();
  const storedBytes = async () => {
    await rig.restart();
    return statSync(rig.home.database).size;
  };
  await rig.ask("Warm up");
  const before = await storedBytes();
  const text = "word ".repeat(20_000);
  rig.model.script({ text, chunkChars: 5 });
  await rig.ask("Go");
  expect((await storedBytes()) - before).toBeLessThan(2 * text.length);
});
