import {
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { MAX_OUTPUT_FOLDER_BYTES, openOutputFile, removeOutputs } from "./output-file.ts";

async function writeLog(home) {
  const file = openOutputFile(home, { id: "7.0", agent: { id: "cone" } });
  file.append("listening\n");
  await file.close();
  return file.path;
}

test("a log can be read, and not changed", async () => {
  const { home, use, at } = openWorkbench();
  const path = await writeLog(home);
  expect(statSync(path).mode & 0o777).toBe(0o400);
  expect((await use("read", { path })).text).toBe("listening\n");
  symlinkSync(join(home.outputs, "cone"), at("kept"));
  expect((await use("write", { path: "kept/new", content: "" })).text).toContain("read-only");
});

test("the oldest logs go when the folder is over its size, and all go with their agent", async () => {
  const { home } = openWorkbench();
  const folder = join(home.outputs, "cone");
  mkdirSync(folder, { recursive: true });
  for (const age of [1, 2]) {
    const path = join(folder, `${age}.txt`);
    writeFileSync(path, "");
    truncateSync(path, MAX_OUTPUT_FOLDER_BYTES / 2);
    utimesSync(path, age, age);
  }
  await writeLog(home);
  expect(readdirSync(folder)).toEqual(["2.txt", "7.0.txt"]);
  await removeOutputs(home, "cone");
  expect(existsSync(folder)).toBe(false);
});
