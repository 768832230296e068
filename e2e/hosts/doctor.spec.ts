import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PARLOR_BIN } from "../../scripts/folders.ts";
import { expect, test } from "../support/fixtures.ts";

async function failures(user) {
  const { code, stdout } = await user.run("doctor", "--json");
  const failed = JSON.parse(stdout).flatMap(({ check, ok, says }) => (ok ? [] : [[check, says]]));
  expect(code).toBe(failed.length > 0 ? 1 : 0);
  return Object.fromEntries(failed);
}

test("doctor passes a sound home, running or not, and says how to mend each fault", async ({ host, scratch }) => {
  const { stdout } = await host.run("doctor");
  expect(stdout).toMatch(/^(ok {2}\w+ +\S.*\n){6}$/);
  expect(stdout, "more than the one page that is outside its log").toMatch(/database \(([\d.]{3,} KB|[\d.]+ MB)\)/);
  await host.kill();
  expect(await failures(host)).toEqual({});

  await writeFile(join(host.home, "settings.json"), '{\n  "mode": "reckless"\n}');
  for (const suffix of ["", "-wal"])
    await writeFile(join(host.home, `private/parlor.db${suffix}`), "Scribble ".repeat(99));
  await mkdir(join(scratch, "empty"));
  const { PATH } = host.env;
  Object.assign(host.env, { ANTHROPIC_API_KEY: "sk-wrong", PATH: join(scratch, "empty") });
  expect(await failures(host)).toEqual({
    settings: expect.stringContaining("line 2"),
    keys: expect.stringContaining("did not accept the key"),
    sandbox: expect.stringContaining("bubblewrap"),
    shell: expect.stringContaining("put it on PATH"),
    store: expect.stringContaining("parlor recover"),
  });

  host.env.PATH = PATH;
  expect(await host.run("serve")).toMatchObject({ code: 1, stderr: expect.stringContaining("parlor recover") });
  expect(await host.run("recover")).toMatchObject({ code: 0, stdout: expect.stringContaining("is kept in") });
  expect(Object.keys(await failures(host))).toEqual(["settings", "keys"]);
});

test("a read-only home is refused in a sentence, and doctor names it", async ({ host }) => {
  test.skip(process.platform !== "linux", "Only a mount makes a folder read-only for root too.");
  await host.end("SIGTERM");
  const readOnly = ["--dev-bind", "/", "/", "--ro-bind", host.home, host.home, process.execPath, PARLOR_BIN];
  const run = (...args) => spawnSync("bwrap", [...readOnly, ...args], { env: host.env, encoding: "utf8" });
  expect(run("serve")).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Parlor cannot .*read-only.*\n$/) });
  expect(run("doctor")).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAIL +disk +Parlor cannot write/) });
});
