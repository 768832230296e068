import { execFileSync } from "node:child_process";
import { linkSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { projectNotes } from "./project-notes.ts";

test("AGENTS.md wins over CLAUDE.md unless it is blank, however it was saved", async () => {
  const { folder, put, sight } = openWorkbench();
  put("Claude.md", "Second.");
  put("agents.MD", "\uFEFF\r\n");
  expect(await projectNotes(folder, sight)).toMatch(/Claude\.md.*\n\nSecond\.$/);
  put("agents.MD", "\uFEFFUse tabs.\r\nBe brief.\r\n");
  expect(await projectNotes(folder, sight)).toMatch(/agents\.MD.*\n\nUse tabs\.\nBe brief\.$/);
  put("agents.MD", Buffer.concat([Buffer.from("Use tabs.\r\n"), Buffer.from("Be kind.\r\n", "utf16le")]));
  expect(await projectNotes(folder, sight)).toMatch(/agents\.MD.*\n\nUse tabs\.\nBe kind\.$/);
});

test("a folder that is missing, empty or has a pipe by that name has no notes", async () => {
  const { folder, at, sight } = openWorkbench();
  expect([await projectNotes(at("gone"), sight), await projectNotes(folder, sight)]).toEqual([undefined, undefined]);
  execFileSync("mkfifo", [at("AGENTS.md")]);
  expect(await projectNotes(folder, sight)).toBeUndefined();
});

test("long notes are cut, and say where to read on", async () => {
  const { folder, put, sight } = openWorkbench();
  put("AGENTS.md", `${"x".repeat(1023)}\n`.repeat(1000));
  const notes = await projectNotes(folder, sight);
  expect(notes.length).toBeLessThan(33 * 1024);
  expect(notes).toContain("offset=33");
});

test("notes may be a link, but not to a secret", async () => {
  const { folder, at, put, sight } = openWorkbench();
  put("../.ssh/id", "decoy");
  symlinkSync("../.ssh/id", at("AGENTS.md"));
  linkSync(at("../.ssh/id"), at("CLAUDE.md"));
  expect(await projectNotes(folder, sight)).toBeUndefined();
  put("../notes.md", "Shared.");
  symlinkSync("../notes.md", at("claude.md"));
  expect(await projectNotes(folder, sight)).toMatch(/Shared\.$/);
});
