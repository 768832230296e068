import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { projectNotes } from "./project-notes.ts";

test("AGENTS.md wins over CLAUDE.md unless it is blank, however it was saved", async () => {
  const { folder, put } = openWorkbench();
  put("Claude.md", "Second.");
  put("agents.MD", "\uFEFF\r\n");
  expect(await projectNotes(folder)).toMatch(/Claude\.md.*\n\nSecond\.$/);
  put("agents.MD", "\uFEFFUse tabs.\r\nBe brief.\r\n");
  expect(await projectNotes(folder)).toMatch(/agents\.MD.*\n\nUse tabs\.\nBe brief\.$/);
});

test("a folder that is missing, empty or has a pipe by that name has no notes", async () => {
  const { folder, at } = openWorkbench();
  expect([await projectNotes(at("gone")), await projectNotes(folder)]).toEqual([undefined, undefined]);
  execFileSync("mkfifo", [at("AGENTS.md")]);
  expect(await projectNotes(folder)).toBeUndefined();
});

test("long notes are cut, and say where to read on", async () => {
  const { folder, put } = openWorkbench();
  put("AGENTS.md", `${"x".repeat(1023)}\n`.repeat(1000));
  const notes = await projectNotes(folder);
  expect(notes.length).toBeLessThan(33 * 1024);
  expect(notes).toContain("offset=33");
});
