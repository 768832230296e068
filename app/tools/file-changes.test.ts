import { chmodSync, chownSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";

const edit = (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] });
const STALE = { status: "error", text: expect.stringContaining("has changed since you last read it") };

test("write makes a file and its folders, and reports the change", async () => {
  const { use, get, at, put } = openWorkbench();
  expect(await use("write", { path: "a/b/c.txt", content: "1\n2\n" })).toMatchObject({
    text: "Created a/b/c.txt (+2 -0).",
    detail: { type: "change", path: "a/b/c.txt", created: true, patch: "@@ -0,0 +1,2 @@\n+1\n+2\n" },
  });
  expect(get("a/b/c.txt")).toBe("1\n2\n");
  expect(readdirSync(at("a/b"))).toEqual(["c.txt"]);
  put("usual", "");
  expect(statSync(at("a/b/c.txt")).mode).toBe(statSync(at("usual")).mode);
});

test("a change keeps mode, owner and symlinks, and a dangling link gets its target", async () => {
  const { use, put, get, at } = openWorkbench();
  put("run.sh", "old");
  if (process.getuid() === 0) chownSync(at("run.sh"), 1234, 4321);
  chmodSync(at("run.sh"), 0o2751);
  const { mode, uid, gid } = statSync(at("run.sh"));
  symlinkSync("run.sh", at("link"));
  symlinkSync("later/target", at("dangling"));
  await use("write", { path: "link", content: "new" });
  await use("edit", edit("link", "new", "newer"));
  await use("write", { path: "dangling", content: "made" });
  expect([get("run.sh"), get("later/target")]).toEqual(["newer", "made"]);
  expect(statSync(at("run.sh"))).toMatchObject({ mode, uid, gid });
  expect(["link", "dangling"].every((name) => lstatSync(at(name)).isSymbolicLink())).toBe(true);
});

test("write keeps the byte order mark and CRLF that read does not show", async () => {
  const { use, put, get } = openWorkbench();
  put("a", "\uFEFFa\r\n");
  put("wide", Buffer.from("\uFEFFa\n", "utf16le"));
  for (const path of ["a", "wide"]) await use("write", { path, content: "é\nb\n" });
  expect([get("a"), get("wide", "utf16le")]).toEqual(["\uFEFFé\r\nb\r\n", "\uFEFFé\nb\n"]);
});

test.each([10, 1_000_000])(
  "a file of %d bytes that changed since it was read is refused until read again",
  async (size) => {
    const { use, put, get, at } = openWorkbench();
    put("a", "one\n".padEnd(size));
    symlinkSync("a", at("alias"));
    await use("read", { path: "alias" });
    put("a", "one more\n".padEnd(size + 1));
    expect(await use("write", { path: "a", content: "mine" })).toMatchObject(STALE);
    expect(await use("edit", edit("a", "one", "two"))).toMatchObject(STALE);
    await use("read", { path: "a" });
    await use("edit", edit("a", "one", "two"));
    await use("edit", edit("a", "two", "three"));
    expect(get("a").trim()).toBe("three more");
  },
);

test("a file that was never read, only touched, or deleted since may be written", async () => {
  const { use, put, at } = openWorkbench();
  const write = async (content) => (await use("write", { path: "a", content })).text;
  put("a", "theirs");
  expect(await write("1")).toBe("Changed a (+1 -1).");
  utimesSync(at("a"), 1, 1);
  expect(await write("2")).toBe("Changed a (+1 -1).");
  expect(await write("2")).toBe("a already has this content.");
  rmSync(at("a"));
  expect(await write("3")).toBe("Created a (+1 -0).");
});

test("a save that lands in the middle of a change is not overwritten", async () => {
  const { use, put, get, folder } = openWorkbench();
  for (const saved of ["made meanwhile", "changed"]) {
    expect(await use("write", { path: "a", content: "mine" }, { onBegin: () => put("a", saved) })).toMatchObject(STALE);
    expect([get("a"), readdirSync(folder)]).toEqual([saved, ["a"]]);
  }
});

test("two agents changing one file at once lose no update", async () => {
  const { use, put, get } = openWorkbench();
  const both = (first, second) => Promise.all([use(...first), use(...second, { agent: "cone-2" })]);
  put("a", "x y");
  await both(["edit", edit("a", "x", "X")], ["edit", edit("a", "y", "Y")]);
  expect(get("a")).toBe("X Y");
  await both(["read", { path: "a" }], ["read", { path: "a" }]);
  const results = await both(["write", { path: "a", content: "1" }], ["write", { path: "a", content: "2" }]);
  expect(results).toMatchObject([{ status: "ok" }, STALE]);
  expect(get("a")).toBe("1");
});

test("recovery learns from the file whether a change happened, and removes its temporary file", async () => {
  const { use, put, get, folder } = openWorkbench();
  const input = edit("a", "x", "xx");
  put("a", "x");
  const begun = Promise.withResolvers();
  const crash = (intent) => new Promise(() => begun.resolve(intent));
  void use("edit", input, { onBegin: crash });
  const recover = await begun.promise;
  put(basename(recover.temporary), "half");

  expect(await use("edit", input, { recover })).toBeUndefined();
  expect([get("a"), readdirSync(folder)]).toEqual(["x", ["a"]]);
  put("a", "xx");
  expect(await use("edit", input, { recover })).toMatchObject({ status: "ok", detail: { added: 1, removed: 1 } });
  put("a", "someone else's");
  expect((await use("edit", input, { recover })).text).toContain("Read it to see");
  expect(get("a")).toBe("someone else's");
});

test.each([
  ["write", { path: "locked", content: "" }, "is read-only"],
  ["write", { path: ".", content: "" }, "is a folder"],
  ["write", { path: "new/", content: "" }, "names a folder"],
  ["write", { path: "locked/below", content: "" }, "is a file, not a folder"],
  ["edit", edit("absent", "a", "b"), "does not exist"],
  ["edit", edit("binary", "a", "b"), "binary file"],
])("%s %j is refused with the reason", async (tool, input, reason) => {
  const { use, put, at, folder } = openWorkbench();
  put("binary", "a\0");
  put("locked", "a");
  chmodSync(at("locked"), 0o444);
  expect(await use(tool, input)).toEqual({ status: "error", text: expect.stringContaining(reason) });
  expect(readdirSync(folder)).toEqual(["binary", "locked"]);
});
