import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isRunning, openWorkbench } from "../../e2e/support/workbench.ts";

const gone = (pid) => vi.waitFor(() => expect(isRunning(pid)).toBe(false), 30_000);

/** Another host on the same store, which runs one command and never closes its shell. */
function startHost({ home, folder }, command, afterBegin = "") {
  const source = `
    import { openShell } from ${JSON.stringify(join(import.meta.dirname, "shell.ts"))};
    import { openStore } from ${JSON.stringify(join(import.meta.dirname, "../store/store.ts"))};
    const store = openStore({ file: ${JSON.stringify(home.database)} });
    await openShell({ store, env: { ...process.env, TERM: "xterm" }, secretVariables: () => [] }).run({
      ...${JSON.stringify({ command, folder, variables: {}, timeoutMs: 60_000 })},
      signal: new AbortController().signal,
      begin: async (record) => { await store.commit(record); ${afterBegin} },
      onText: (text) => process.stdout.write(text),
    });`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", source], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => host.kill());
  return { host, exited: once(host, "exit"), firstOutput: once(host.stdout, "data").then(String) };
}

test("the next start ends what a killed host left running, inside its group or not", async () => {
  const bench = openWorkbench();
  const command = "trap '' TERM; sleep 1000 & a=$!; set -m; sleep 1000 & echo $$ $a $! $PPID; wait";
  const { host, exited, firstOutput } = startHost(bench, command);
  const [launcher, ...pids] = (await firstOutput).split(" ").reverse();
  host.kill("SIGKILL");
  await exited;
  expect(pids.map(isRunning)).toEqual([true, true, true]);
  await bench.shell.endLeftovers();
  expect(pids.map(isRunning)).toEqual([false, false, false]);
  await gone(launcher);
  expect(bench.store.sql("SELECT * FROM process_groups").all()).toEqual([]);
});

test("a leftover is found by its mark when its launcher is gone too", async () => {
  const bench = openWorkbench();
  const { host, exited, firstOutput } = startHost(bench, "echo $$ $PPID; exec sleep 1000");
  const [pid, launcher] = (await firstOutput).split(" ").map(Number);
  host.kill("SIGKILL");
  await exited;
  process.kill(launcher, "SIGKILL");
  await gone(launcher);
  expect(isRunning(pid)).toBe(true);
  await bench.shell.endLeftovers();
  expect(isRunning(pid)).toBe(false);
});

test("a process that has since been given a recorded id is left alone", async () => {
  const { store, shell } = openWorkbench();
  const bystander = spawn("sleep", ["1000"], { detached: true });
  onTestFinished(() => bystander.kill());
  store.sql("INSERT INTO process_groups VALUES ('an old mark', ?, ?)").run(bystander.pid, bystander.pid);
  await shell.endLeftovers();
  expect(isRunning(bystander.pid)).toBe(true);
});

test("a host killed between recording a command and handing it over leaves nothing run or running", async () => {
  const bench = openWorkbench();
  await startHost(bench, "touch ran", "process.kill(process.pid, 'SIGKILL')").exited;
  const { launcher, leader } = bench.store.sql("SELECT * FROM process_groups").get();
  await Promise.all([gone(launcher), gone(leader)]);
  expect(existsSync(bench.at("ran"))).toBe(false);
});

test("a spare shell neither keeps its host alive nor outlives it", async () => {
  const { exited, firstOutput } = startHost(openWorkbench(), "echo $PPID");
  expect(await exited).toEqual([0, null]);
  await gone(await firstOutput);
});

test("an idle launcher expires", async () => {
  const { use } = openWorkbench({ mode: "full" });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { text } = await use("bash", { command: "echo $PPID" });
  vi.runAllTimers();
  vi.useRealTimers();
  await gone(text);
});

test("closing ends the commands that are running", async () => {
  const { use, shell } = openWorkbench({ mode: "full" });
  const printed = Promise.withResolvers();
  const result = use("bash", { command: "sleep 1000 & echo $!; wait" }, { print: printed.resolve });
  const pid = await printed.promise;
  await shell.close();
  expect(isRunning(pid)).toBe(false);
  expect((await result).status).toBe("stopped");
});

test("a host started without a terminal gives commands the login shell's environment, less its keys", async () => {
  const { use, root, home } = openWorkbench({ env: { TERM: undefined, PATH: "/usr/bin:/bin" } });
  for (const file of [".profile", ".zprofile"]) {
    writeFileSync(join(root, file), "export PATH=/from/login:$PATH OPENAI_API_KEY=secret\n");
  }
  vi.stubEnv("HOME", root);
  onTestFinished(() => vi.unstubAllEnvs());
  const { text } = await use("bash", { command: "echo $OPENAI_API_KEY$PATH" });
  expect(text.split(":", 2)).toEqual([home.bin, "/from/login"]);
});
