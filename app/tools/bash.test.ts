import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { anyRunning, isRunning, openWorkbench } from "../../e2e/support/workbench.ts";
import { MAX_OUTPUT_BYTES } from "./output-file.ts";

const linux = process.platform === "linux";
const SLEEP = `sleep 1000.${process.pid}0${Date.now()}`;
const MODES = ["auto", "full"];
/** Runs `sleep` behind `prefix` in the background, and goes on once it has written its pid to a file. */
const sleeper = (prefix = "", redirect = "") =>
  `${prefix} /bin/sh -c 'echo $$ > pid; exec ${SLEEP}' ${redirect} & until [ -s pid ]; do :; done`;

function stopAt(word) {
  const stop = new AbortController();
  return { signal: stop.signal, print: (text) => text.includes(word) && stop.abort() };
}

test("stdout and stderr arrive in order, also through /dev/stderr, and stdin is at its end", async () => {
  const { use } = openWorkbench();
  const command = "echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; cat; read x || echo 5";
  expect(await use("bash", { command })).toMatchObject({
    status: "ok",
    text: "1\n2\n3\n4\n5\n",
    detail: { type: "command", exitCode: 0 },
  });
});

test.each([
  ["echo no; exit 3", "no\n[Exit code 3.]"],
  ["kill $$", "[Exit code 143.]"],
  ["kill -9 0", "[Exit code 137.]"],
  ["\nnothing-by-this-name", "bash: line 2: nothing-by-this-name: command not found\n[Exit code 127.]"],
  ["kill -9 $PPID; sleep 1000", "[The shell's parent process was killed, so the command was ended.]"],
])("%j is an error result, and the next command runs", async (command, text) => {
  const { use } = openWorkbench();
  expect(await use("bash", { command })).toMatchObject({ status: "error", text });
  expect((await use("bash", { command: "echo next" })).text).toBe("next\n");
});

test("a command of any length and quoting reaches bash as written, in a folder of any name", async () => {
  const { use, agents, root } = openWorkbench();
  const folder = join(root, `it's $(a) "b"\n-c`);
  mkdirSync(folder);
  agents.update("cone", { folder });
  const body = `'"\\n $HOME \`x\` ! é 😀\n`.repeat(15_000);
  await use("bash", { command: `cat > out <<'END'\n${body}END` });
  expect(readFileSync(join(folder, "out"), "utf8")).toBe(body);
  expect((await use("bash", { command: "echo \0" })).text).toContain("NUL");
});

test("nothing carries over from one command to the next", async () => {
  const { use, folder } = openWorkbench();
  await use("bash", { command: "cd /; export A=1; f() { :; }; set -e; trap '' TERM; exec >/dev/null" });
  expect((await use("bash", { command: 'pwd; echo "a$A $#"; type -t f; trap' })).text).toBe(`${folder}\na 0\n`);
});

test.runIf(linux)("one launcher serves command after command, and is replaced if it dies while idle", async () => {
  const { use } = openWorkbench({ mode: "full" });
  const parent = async () => Number((await use("bash", { command: "echo $PPID" })).text);
  const first = await parent();
  expect(await parent()).toBe(first);
  process.kill(-first, "SIGKILL");
  await vi.waitFor(() => expect(() => process.kill(first, 0)).toThrow(), 30_000);
  expect(await parent()).toBeGreaterThan(0);
});

test.each(MODES)("in %s mode, output is shown live, and Stop ends the whole group and keeps it", async (mode) => {
  const { use } = openWorkbench({ mode });
  const result = await use("bash", { command: `${sleeper()}; echo ready; wait` }, stopAt("ready"));
  expect(result).toMatchObject({ status: "stopped", text: "ready\n[Stopped before it finished.]" });
  expect(anyRunning(SLEEP)).toBe(false);
});

test.each(MODES)("in %s mode, Stop lets a command clean up, and kills one that ignores it", async (mode) => {
  const { use } = openWorkbench({ mode });
  const tidy = "trap 'echo tidied; exit' TERM; echo ready; while :; do :; done";
  expect((await use("bash", { command: tidy }, stopAt("ready"))).text).toContain("tidied");
  await use("bash", { command: `trap '' TERM; ${sleeper()}; echo ready; wait` }, stopAt("ready"));
  expect(anyRunning(SLEEP)).toBe(false);
});

test("a command that outlasts its timeout is ended, and the result says how to allow more", async () => {
  const { use } = openWorkbench();
  expect(await use("bash", { command: "sleep 1000", timeout: 0.05 })).toMatchObject({
    status: "error",
    text: expect.stringMatching(/Timed out after 0.05 s.*larger timeout/),
    detail: { exitCode: null },
  });
});

test.for([
  ["holds the pipe", "", ""],
  ["ignores hang-ups", "nohup", ">/dev/null 2>&1"],
  ["has its own group", "set -m;", ">/dev/null 2>&1"],
  ["has its own session", "setsid", ">/dev/null 2>&1"],
  ["has its own group and no environment", "set -m; env -i", ">/dev/null 2>&1"],
  ["has its own session and no environment", "env -i setsid", ""],
])("a background child that %s ends with the call, and the result says so", async ([, prefix, redirect], { skip }) => {
  skip(!linux && /setsid|env/.test(prefix));
  for (const mode of MODES) {
    const result = await openWorkbench({ mode }).use("bash", { command: sleeper(prefix, redirect) });
    expect(result).toMatchObject({ status: "ok", text: expect.stringContaining("Background processes were ended") });
    expect(anyRunning(SLEEP)).toBe(false);
  }
});

test.runIf(linux)("in the sandbox, even a child that sheds its session, environment and output is ended", async () => {
  const result = await openWorkbench().use("bash", { command: sleeper("env -i setsid", ">/dev/null 2>&1") });
  expect(result.text).toContain("Background processes were ended");
  expect(anyRunning(SLEEP)).toBe(false);
});

test("a fenced command keeps ordinary variables, and loses whatever looks like a credential", async () => {
  const kept = {
    GIT_AUTHOR_NAME: "kept",
    TOKENIZERS_PARALLELISM: "kept",
    MONKEY: "kept",
    SITE: "https://kept:8080/@a",
  };
  const names = ["GH_TOKEN", "AWS_ACCESS_KEY_ID", "PGPASSWORD", "npm_config__authToken", "SSH_AUTH_SOCK", "MYSQL_PWD"];
  const env = { ...kept, ...Object.fromEntries(names.map((name) => [name, "leak"])), REDIS_URL: "redis://:leak@host" };
  const { text } = await openWorkbench({ env }).use("bash", { command: "env" });
  expect(text).not.toContain("leak");
  expect(text.match(/kept/g)).toHaveLength(4);
});

test("what a child writes as it ends with its shell is part of that command's output", async () => {
  const { use } = openWorkbench();
  const command = "exec > >(read line; read end; echo $line); echo late";
  for (let round = 0; round < 10; round++) {
    const { text } = await use("bash", { command });
    expect(text).toMatch(/^late\n|Background processes were ended/);
  }
});

test("ending one agent's command leaves another's alone", async () => {
  const { use, put } = openWorkbench();
  const started = Promise.withResolvers();
  const command = "echo up; until [ -e go ]; do sleep 0.01; done; echo done";
  const other = use("bash", { command }, { agent: "cone-2", print: started.resolve });
  await started.promise;
  await use("bash", { command: sleeper() });
  put("go", "");
  expect((await other).text).toBe("up\ndone\n");
});

test("a command runs only after its group is recorded, and never if that fails", async () => {
  const { use, at, store } = openWorkbench({ mode: "full" });
  const leaders = () => store.sql("SELECT leader FROM process_groups").all();
  let recorded = [];
  const onBegin = () => {
    recorded = leaders();
  };
  const { text } = await use("bash", { command: "echo $$" }, { onBegin });
  expect(recorded).toEqual([{ leader: Number(text) }]);
  expect(leaders()).toEqual([]);

  await use("bash", { command: "touch ran" }, { onBegin: () => Promise.reject(new Error("The disk is full.")) });
  await vi.waitFor(() => expect(isRunning(leaders()[0].leader)).toBe(false), 30_000);
  expect(existsSync(at("ran"))).toBe(false);
});

test("a deleted working folder and a missing bash are each named", async () => {
  const { use, folder } = openWorkbench();
  rmSync(folder, { recursive: true });
  expect((await use("bash", { command: "ls" })).text).toContain(`${folder} no longer exists`);
  expect((await use("write", { path: "a", content: "" })).text).toContain(`${folder} no longer exists`);
  const bare = openWorkbench({ mode: "full", env: { PATH: "/nowhere" } });
  expect((await bare.use("bash", { command: "ls" })).text).toContain("bash could not start");
});

test("terminal escapes are stripped", async () => {
  const { use } = openWorkbench();
  const command = String.raw`printf '\e[1;31mred\e[0m \e]0;title\a\e]8;;http://x\e\\link\e]8;;\e\\\r\n1%%\r2%%\0\b\n'`;
  expect((await use("bash", { command })).text).toBe("red link\n1%\n2%\n");
});

test("long output shows its end, and the whole is in a slot", async () => {
  const { use, kept } = openWorkbench();
  const { text } = await use("bash", { command: "seq 100000; exit 1" });
  expect(text).toMatch(/^98011\n.*\n100000\n\[Output cut to its last 1990 lines.*\]\n\[Exit code 1.\]$/s);
  expect(await kept(text)).toBe(Array.from({ length: 100_000 }, (_, i) => `${i + 1}\n`).join(""));
});

test("output past the cap keeps its beginning on disk and still shows its end", async () => {
  const { use, slots } = openWorkbench();
  const command = `yes ${"x".repeat(200)} | head -c ${MAX_OUTPUT_BYTES + 1_000_000}; echo end`;
  const { text } = await use("bash", { command });
  expect(text).toMatch(/end\n\[.*the first 64 MB of 65 MB/);
  expect(await slots.find("cone", slots.list("cone")[0].name)).toMatchObject({
    bytes: MAX_OUTPUT_BYTES,
    lacks: "All after the first 64 MB was cut.",
  });
});

test("a command sees who runs it, and neither keys nor how Parlor was started", async () => {
  const secrets = [];
  const hidden = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"];
  const leaked = [...hidden, "ELECTRON_RUN_AS_NODE", "npm_execpath", "npm_config_prefix", "INIT_CWD"];
  const { use, home } = openWorkbench({
    mode: "full",
    env: {
      ...Object.fromEntries(leaked.map((name) => [name, "leak"])),
      LOCAL_KEY: "later",
      NPM_TOKEN: "mine",
      PATH: "/leak/node_modules/.bin:/leak/node-gyp-bin:/usr/bin:/bin",
    },
    secretVariables: () => secrets,
  });
  const { text } = await use("bash", { command: "env" });
  expect(text).not.toContain("leak");
  const expected = [
    "PARLOR_AGENT=cone",
    "PARLOR_MODEL=local/small",
    "PARLOR_THINKING=low",
    `PATH=${home.bin}:/usr/bin:/bin`,
  ];
  expect(text.split("\n")).toEqual(expect.arrayContaining([...expected, "NPM_TOKEN=mine", "LOCAL_KEY=later"]));
  secrets.push("LOCAL_KEY");
  expect((await use("bash", { command: "env" })).text).not.toContain("LOCAL_KEY");
});

test("git waits for no editor or pager", async () => {
  const { use } = openWorkbench({ env: { EDITOR: "sleep 1000 #", PAGER: "sleep 1000" } });
  const command = "git init -q; git -c user.name=a -c user.email=a@example.com commit --allow-empty";
  expect((await use("bash", { command })).text).toContain("empty commit message");
});
