import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { holdHost } from "./child.ts";

test("holding and releasing a child that has closed a pipe leaves no listeners behind", async () => {
  const child = spawn("sh", ["-c", "exec cat 2>/dev/null"]);
  await once(child.stderr.resume(), "close");
  holdHost(child, "unref");
  holdHost(child, "ref");
  child.stdin.end();
  expect(child.stderr.listenerCount("connect")).toBe(0);
  await once(child, "exit");
});
