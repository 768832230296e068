import { win32 } from "node:path";
import { expect, test } from "vitest";
import { fromGitBash, windowsObjection } from "./windows-paths.ts";

const objection = (typed, folder = "C:\\work") => windowsObjection(win32.resolve(folder, typed), "write", [folder]);

test.each([
  ["/c/Users/a b/x.txt", "C:\\Users\\a b\\x.txt"],
  ["/d", "D:\\"],
  ["/code/x", "E:\\code\\x"],
  ["c/x", "E:\\work\\c\\x"],
])("%s from Git Bash is %s", (typed, path) => {
  expect(win32.resolve("E:\\work", fromGitBash(typed))).toBe(path);
});

test("ordinary paths, and those on the working folder's own share, meet no objection", () => {
  for (const typed of [".", "..\\a b/.gitignore", "D:\\", "console.ts", "auxiliary/null.txt"])
    expect(objection(typed)).toBeUndefined();
  expect(objection("//NAS/home/other.txt", "\\\\nas\\home\\work")).toBeUndefined();
});

test("an odd name or a glob may be read, but a share may not", () => {
  expect(windowsObjection("C:\\work\\logs\\*.log", "read", [])).toBeUndefined();
  expect(windowsObjection("\\\\elsewhere\\share\\x", "read", [])).toContain("network share");
});

test.each([
  ["\\\\localhost\\C$\\Users\\a\\.ssh\\key", "network share"],
  ["//elsewhere/share/x", "network share"],
  ["\\\\?\\C:\\Users\\a\\.ssh\\key", "a device"],
  ["\\\\.\\pipe\\x", "a device"],
  ["src/nul", '"nul"'],
  ["AUX.c", '"AUX.c"'],
  [".git./hooks/x", '".git."'],
  ["notes.txt:hidden", '"notes.txt:hidden"'],
  ["what?.md", '"what?.md"'],
])("%s is objected to", (typed, cause) => {
  expect(objection(typed)).toContain(cause);
});
