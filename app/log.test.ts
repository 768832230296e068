import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openLog } from "./log.ts";

test("the log rotates, keeps one predecessor, and ends with the newest line", async () => {
  const folder = mkdtempSync(join(tmpdir(), "parlor-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { log, flushed } = openLog(join(folder, "log"), (text) => text);
  for (let line = 1; line <= 70; line++) log(`${"x".repeat(100_000)} line ${line}`);
  await flushed();
  expect(readdirSync(folder)).toEqual(["log", "log.1"]);
  expect(statSync(join(folder, "log.1")).size).toBeLessThan(2.1 * 2 ** 20);
  expect(readFileSync(join(folder, "log"), "utf8")).toMatch(/line 70\n$/);
});
