import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, PARLOR_BIN, ROOT } from "../../scripts/folders.ts";
import { watch } from "../support/command.ts";
import { expect, test } from "../support/fixtures.ts";

/** The Node that npm runs on, which may really be 20, and says so in any case. */
function onOlderNode(args, cwd, env) {
  const claim = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})";
  const node = process.env.npm_node_execpath ?? process.execPath;
  return watch(spawn(node, ["--import", claim, PARLOR_BIN, ...args], { cwd, env }));
}

test("started by an older Node it hosts all the same, and kill -9 leaves no host behind", async ({ user, folder }) => {
  const launcher = onOlderNode(["serve"], folder, user.env);
  await launcher.printed(/^http/);
  const sent = await onOlderNode(["send", "Hello."], folder, user.env).done;
  launcher.child.kill("SIGKILL");
  // The host shares the launcher's stdout, which closes only when both are gone.
  await launcher.done;
  expect(sent).toEqual({ code: 0, stdout: "Done.\n", stderr: "" });
  expect((await user.run("cones")).stderr).toContain("not running");
});

test("the launcher passes a signal on, and the host's exit code back", async ({ user, folder }) => {
  const launcher = onOlderNode(["serve"], folder, user.env);
  await launcher.printed(/^http/);
  launcher.child.kill("SIGINT");
  expect(await launcher.done).toMatchObject({ code: 130, stderr: "" });
});

test("the host of `npm start` stops when the shell that npm signals is gone", async ({ user }) => {
  test.skip(process.platform === "win32", "A process keeps its dead parent's id there.");
  const env = { ...user.env, npm_lifecycle_event: "start", INIT_CWD: user.env.HOME };
  const shell = watch(spawn("sh", ["-c", '"$0" scripts/start.ts serve; exit', process.execPath], { cwd: ROOT, env }));
  await shell.printed(/^http/);
  shell.child.kill("SIGTERM");
  await shell.done;
  expect((await user.run("cones")).stderr).toContain("not running");
});

test("without a display, plain `parlor` says so and serves", async ({ user }) => {
  test.skip(process.platform !== "linux", "Only Linux can lack a display.");
  const parlor = user.spawn();
  expect((await fetch(await parlor.printed(/^http\S+(?=\n)/))).status).toBe(200);
  parlor.child.kill("SIGTERM");
  expect(await parlor.done).toMatchObject({ code: 0, stderr: expect.stringContaining("There is no display") });
});

test("a command that only talks to a host loads no schema, store or engine", () => {
  const loaded = new Set(["./parlor.cjs"]);
  let code = "";
  for (const name of loaded) {
    if (!name.startsWith("./")) continue;
    const chunk = readFileSync(join(DIST, "node", name), "utf8");
    code += chunk;
    for (const [, imported] of chunk.matchAll(/^(?:\w+ \w+ = )?require\("(.+)"\);$/gm)) loaded.add(imported);
  }
  expect([...loaded].filter((name) => !/^(\.\/|node:)/.test(name))).toEqual([]);
  expect(code).toContain("input.wait");
  expect(code.match(/ZodError|openParlor/)?.[0]).toBeUndefined();
});
