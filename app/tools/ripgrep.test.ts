import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { MAX_MATCHES } from "./search-files.ts";

function project() {
  const bench = openWorkbench();
  const files = [".env", "a.ts", "src/b.ts", "src/deep/c.md", "src/built.ts", "node_modules/m/d.ts", "sub/.git/config"];
  for (const path of files) bench.put(path, "first\nneedle\n");
  bench.put(".gitignore", "node_modules\r\nbuilt.ts\r\n");
  return bench;
}

test.each([
  [{ glob: "**/*" }, ".env .gitignore a.ts src/b.ts src/deep/c.md"],
  [{ glob: "*.ts" }, "a.ts src/b.ts"],
  [{ glob: "./*.ts" }, "a.ts"],
  [{ glob: "!*.ts" }, ".env .gitignore src/deep/c.md"],
  [{ glob: "src/**/*.{md,ts}" }, "src/b.ts src/deep/c.md"],
  [{ glob: "deep/*", path: "src" }, "src/deep/c.md"],
  [{ glob: "src/*.ts", path: "src" }, "src/b.ts"],
  [{ glob: "*", path: "node_modules" }, "node_modules/m/d.ts"],
  [{ glob: "**/*r*c*/*.(ts|js)" }, "src/b.ts"],
  [{ glob: "--version" }, "No files match."],
])("find %j honours .gitignore outside Git, with dotfiles but without .git", async (input, expected) => {
  const { text } = await project().use("find", input);
  expect(text.replaceAll("\n", " ")).toBe(expected);
});

test("a glob that would take years to match, or is longer than a path, is refused", async () => {
  const { use, put } = openWorkbench();
  put("a".repeat(100), "");
  expect((await use("find", { glob: `${"*a".repeat(30)}b` })).text).toContain("too long to match");
  expect((await use("find", { glob: "a".repeat(5_000) })).text).toContain("at most 4096 characters");
});

test("grep lists matches by path and line", async () => {
  const { use } = project();
  expect(await use("grep", { pattern: "(?i)NEEDLE", glob: "*.ts" })).toMatchObject({
    text: "a.ts:2:needle\nsrc/b.ts:2:needle",
    detail: { type: "matches", count: 2 },
  });
  expect((await use("grep", { pattern: "needle", path: "src/built.ts" })).text).toBe("src/built.ts:2:needle");
  expect(await use("grep", { pattern: "absent" })).toMatchObject({ status: "ok", text: "No matches." });
});

test("a .gitignore above a repository does not hide its files", async () => {
  const { use, put } = project();
  put("sub/built.ts", "");
  expect((await use("find", { glob: "*", path: "sub" })).text).toBe("sub/built.ts");
});

test("patterns and names never become options, and CRLF, UTF-16 and long lines read cleanly", async () => {
  const { use, put } = openWorkbench();
  put("-", "--files\r\n");
  put("wide", Buffer.from("\uFEFF--files\r\n", "utf16le"));
  put("long", `${"é".repeat(500_000)}--files\n`);
  expect((await use("grep", { pattern: "--files$", path: "-" })).text).toBe("-:1:--files");
  expect((await use("grep", { pattern: "--files$" })).text).toMatch(
    /^-:1:--files\nlong:1:é{1,400} .*\nwide:1:--files$/,
  );
});

test.each([
  [{ pattern: "call(" }, "Put \\ before"],
  [{ pattern: "a\nb" }, "within one line"],
  [{ pattern: "a(?=b)" }, "not valid"],
  [{ pattern: "a", path: "absent" }, "does not exist"],
  [{ pattern: "a", path: "pipe" }, "pipe or socket"],
])("grep %j says how to correct the call", async (input, sentence) => {
  const { use, at } = project();
  execFileSync("mkfifo", [at("pipe")]);
  expect(await use("grep", input)).toEqual({ status: "error", text: expect.stringContaining(sentence) });
});

test("grep says so when the file it was given is binary and matches", async () => {
  const { use, put } = openWorkbench();
  put("data", "\0needle");
  expect((await use("grep", { pattern: "needle", path: "data" })).text).toContain("binary file matches");
});

test("a search stops at its limit and says so where it can be seen", async () => {
  const { use, put } = openWorkbench();
  put("many", "x\n".repeat(200_000));
  const { text, detail } = await use("grep", { pattern: "x" });
  expect(detail.count).toBe(MAX_MATCHES);
  expect(text).toContain("Narrow the search");
});

test("Stop ends a search", async () => {
  const { text } = await project().use("grep", { pattern: "x" }, { signal: AbortSignal.abort() });
  expect(text).toContain("aborted");
});
