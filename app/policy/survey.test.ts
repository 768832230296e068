import { mkdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runCalls } from "../../e2e/support/fenced.ts";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { mayRunCommands, parseGitConfig } from "./git-config.ts";
import { MAX_FOLDERS_AWAITED } from "./survey.ts";

const HOOKED = "git init -q a/b && echo true > a/b/.git/hooks/post-checkout";

test("a hook that a command makes is shown in the chat once, and is read-only from then on", async () => {
  const rig = await startRig({ respond: () => ({ text: "Done." }) });
  const { results } = await runCalls(rig, [bash(HOOKED), bash("echo >> a/b/.git/hooks/post-checkout")]);
  expect(results.map(({ status }) => status)).toEqual(["ok", "error"]);
  expect((await rig.entries()).filter(({ kind }) => kind === "notice")).toMatchObject([
    { text: expect.stringContaining(`${rig.folder}/a/b/.git/hooks/post-checkout`) },
  ]);
});

test.for([
  ["a config that runs a command", "git init -q a && git -C a config core.fsmonitor ./x", "a/.git/config"],
  ["a bare repository", "git init -q --bare a && git -C a config core.pager ./x", "a/config"],
  [
    "a repository kept elsewhere",
    "git init -q --separate-git-dir $TMPDIR/g a && echo > $TMPDIR/g/hooks/pre-push",
    "g/hooks/pre-push",
  ],
  ["a project's first roles", "mkdir -p .pi/agents", ".pi"],
])("%s is noticed", async ([, command, path]) => {
  const { use, notices } = openWorkbench();
  await use("bash", { command });
  expect(notices).toEqual([expect.stringContaining(`${path}. Look`)]);
});

test("a repository that file tools put together is noticed too", async () => {
  const { use, notices } = openWorkbench();
  const files = { "a/config": "[core]\npager = ./x", "a/objects/keep": "", "a/HEAD": "ref: refs/heads/main" };
  for (const [path, content] of Object.entries(files)) await use("write", { path, content });
  expect(notices).toEqual([expect.stringContaining("a/config")]);
});

test("a plain new repository, and a hook that the user adds between commands, are not news", async () => {
  const { use, put, notices } = openWorkbench();
  await use("bash", { command: "git init -q a && git -C a remote add origin https://example.com/a" });
  put("a/.git/hooks/pre-push", "true");
  await use("bash", { command: "true" });
  expect(notices).toEqual([]);
});

test("in a large folder the command does not wait for the sweep, and the notice follows", async () => {
  const { use, at, notices } = openWorkbench();
  for (let n = 0; n < MAX_FOLDERS_AWAITED; n++) mkdirSync(at(`folder-${n}`));
  await use("bash", { command: HOOKED }).then(() => expect(notices).toEqual([]));
  await vi.waitFor(() => expect(notices).toEqual([expect.stringContaining("post-checkout")]), 30_000);
});

test.for([
  ['\uFEFF[Core]\r\n\tBare = false ; why\r\n\r\n[remote "a]"]\r\n url = git@host:a', []],
  ["[core] fsmonitor = x", ["core.fsmonitor"]],
  ["[user][alias]st = !x", ["alias.st"]],
  ['[remote "o"]\nurl = "ext::sh -c x"', ["remote.url"]],
  ["[user]\nname = a # \\\n[core]\npager = x", ["unreadable", "core.pager"]],
  ["[core]\n\0", ["unreadable"]],
  ["[core]\nbare = false\\\n[user]\nname = x", ["unreadable"]],
])("the config %j may run commands through %j", ([text, names]) => {
  expect(
    parseGitConfig(text)
      .filter(mayRunCommands)
      .map(({ name }) => name),
  ).toEqual(names);
});
