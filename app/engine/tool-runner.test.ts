import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";

const results = (request) => request.messages.filter(({ role }) => role === "result");
const read = (path) => ({ name: "read", input: { path } });

test("a bad call becomes an error result that says how to correct it", async () => {
  const rig = await startRig();
  rig.model.script({
    calls: [
      { name: "teleport", input: {} },
      { name: "read", input: { file: "a" } },
      { name: "read", input: "{not json" },
      { name: "read", input: `{"path":${"[".repeat(20_000)}${"]".repeat(20_000)}}` },
    ],
  });
  expect((await rig.ask("Go")).outcome).toBe("done");
  expect(results(rig.model.requests[1])).toMatchObject([
    { text: expect.stringMatching(/no tool named "teleport".*read, write/) },
    { text: expect.stringMatching(/Invalid arguments for read.*path/s) },
    { text: expect.stringContaining("not valid JSON") },
    { text: expect.stringContaining("not valid JSON") },
  ]);
});

test("changes run in order, and a read sees exactly the changes before it", async () => {
  const rig = await startRig();
  writeFileSync(join(rig.folder, "n"), "zero\n");
  rig.model.script({ calls: [read("n"), bash("echo one > n"), read("n"), bash("echo two >> n"), read("n")] });
  await rig.ask("Go");
  const texts = results(rig.model.requests[1]).map(({ text }) => text.match(/zero|one|two/g)?.join());
  expect(texts).toEqual(["zero", undefined, "one", undefined, "one,two"]);
});

test("results reach the model in the order of their calls, however many reads run together", async () => {
  const rig = await startRig();
  const names = Array.from({ length: 40 }, (_, n) => `file-${n}`);
  for (const [n, name] of names.entries())
    writeFileSync(join(rig.folder, name), `${name}\n${"pad\n".repeat((40 - n) * 40)}`);
  rig.model.script({ calls: names.map(read) });
  await rig.ask("Go");
  expect(results(rig.model.requests[1]).map(({ text }) => text.match(/file-\d+/)[0])).toEqual(names);
});

test("none of the calls in a reply cut for length run", async () => {
  const rig = await startRig();
  rig.model.script({ calls: [bash("touch whole"), { name: "bash", input: '{"command":"tou' }], stop: "length" });
  expect((await rig.ask("Go")).outcome).toBe("done");
  expect(existsSync(join(rig.folder, "whole"))).toBe(false);
  expect((await rig.entries())[1].incomplete).toBe("length");
  expect(results(rig.model.requests[1]).map(({ text }) => text.startsWith("Not run"))).toEqual([true, true]);
});

test("the end of a turn counts its steps and the files that they changed", async () => {
  const rig = await startRig();
  const write = (path, content) => ({ name: "write", input: { path, content } });
  rig.model.script({ calls: [write("a", "1"), write("a", "2"), write("b", "3"), read("a")] });
  await rig.ask("Go");
  expect(readFileSync(join(rig.folder, "a"), "utf8")).toBe("2");
  expect((await rig.entries()).at(-1)).toMatchObject({ kind: "end", steps: 4, filesChanged: 2 });
});

test("a reply of reads shares one commit with their results", async () => {
  const rig = await startRig();
  writeFileSync(join(rig.folder, "a"), "text");
  const reads = { calls: [read("a"), read("a")] };
  const restarted = Promise.withResolvers();
  rig.model.script(reads, reads, () => {
    restarted.resolve(rig.crashAtCommit(1));
    // Were this read done again at the next start, it would see the change.
    rig.parlor().core.features.add({
      refineResult(result) {
        writeFileSync(join(rig.folder, "a"), "changed");
        return result;
      },
    });
    return { calls: [read("a")] };
  });
  const input = await rig.send("Go");
  await restarted.promise;
  await rig.outcome(input);
  expect(results(rig.model.requests.at(-1)).map(({ text }) => text)).toEqual(
    Array(5).fill(expect.stringContaining("text")),
  );
});

test("null for an optional argument means that it is left out", async () => {
  const rig = await startRig();
  writeFileSync(join(rig.folder, "a"), "text");
  rig.model.script({ calls: [{ name: "read", input: { path: "a", offset: null, limit: null } }] });
  await rig.ask("Go");
  expect(results(rig.model.requests[1])).toMatchObject([{ isError: false, text: expect.stringContaining("text") }]);
});
