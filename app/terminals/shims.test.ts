import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { locateHome } from "../home.ts";
import { installShims, withShims } from "./shims.ts";

test("a command runs on the host's own runtime and home, from any path and with no Node on PATH", async () => {
  const root = mkdtempSync(join(tmpdir(), "parlor it's $HOME "));
  onTestFinished(() => {
    delete process.versions.electron;
    rmSync(root, { recursive: true });
  });
  const home = locateHome({ HOME: root });
  mkdirSync(join(root, "bin"));
  for (const script of ["agent", "parlor"])
    writeFileSync(
      join(root, `bin/${script}.cjs`),
      `console.log(["${script}", ...process.argv.slice(2), process.env.PARLOR_HOME, process.env.ELECTRON_RUN_AS_NODE].join("|"))`,
    );
  const env = withShims({ PATH: "/nowhere", PARLOR_HOME: "/elsewhere" }, home);
  const run = (line) => execFileSync("/bin/sh", ["-c", line], { env, encoding: "utf8" }).trim();

  await installShims(home, { PARLOR_DIST: root });
  expect(run("agent 'two words' ''")).toBe(`agent|two words||${home.root}|`);

  process.versions.electron = "45.0.0";
  await installShims(home, { PARLOR_DIST: root });
  expect(run('cost --json; echo "[$ELECTRON_RUN_AS_NODE]"')).toBe(`parlor|cost|--json|${home.root}|1\n[]`);
});
