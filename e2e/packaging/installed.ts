import { equal, match } from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdir, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { startScriptedModel } from "../scripted-model/index.ts";
import { isolatedEnv, watch } from "../support/command.ts";
import { copyWorkTree, runAsUser, SYSTEM_PATH } from "./work-tree.ts";

/** Installs globally into `scratch`, and then chats with the installed commands alone. */
export async function installAndChat(scratch: string, ...what: string[]): Promise<void> {
  const prefix = join(scratch, "global");
  await runAsUser(scratch, "npm", "install", "--global", "--prefix", prefix, "--prefer-offline", ...what);

  const model = await startScriptedModel();
  await using _model = { [Symbol.asyncDispose]: model.close };
  const [user, cwd] = [join(scratch, "user"), join(scratch, "user/project")];
  await mkdir(cwd, { recursive: true });
  const PATH = join(prefix, "bin") + delimiter + SYSTEM_PATH;
  const env = { ...isolatedEnv(user), ...model.env, PATH, PARLOR_DIST: undefined };
  const start = (command: string, ...args: string[]) => watch(spawn(command, args, { cwd, env }));
  async function answerTo(command: string, ...args: string[]): Promise<string> {
    const { child, done } = start(command, ...args);
    child.stdin.end();
    const { code, stdout, stderr } = await done;
    equal(code, 0, stderr);
    return stdout;
  }

  const host = start("parlor", "serve");
  try {
    const url = await host.printed(/^http\S+(?=\n)/);
    const [, script = "missing"] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text()) ?? [];
    equal((await fetch(new URL(script, url))).status, 200);

    model.script(
      { calls: [{ name: "bash", input: { command: "agent -p 'Name a flavour.' > flavour.txt" } }] },
      { text: "Pistachio." },
      { calls: [{ name: "grep", input: { pattern: "Pist" } }] },
      ({ messages }) => ({ text: `Found ${messages.at(-1)?.text}` }),
      { text: "Vanilla." },
    );
    match(await answerTo("parlor", "send", "Ask a scoop."), /Found flavour\.txt:1:Pistachio\.\n$/);
    equal(await answerTo("agent", "-p", "Name another."), "Vanilla.\n");
  } finally {
    host.child.kill();
    await host.done;
  }
}

/** Too slow for every test run: npm clones, installs all that the build needs, and builds. Returns Node's version. */
export async function installFromGit(): Promise<string> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "parlor-"));
  const repository = join(scratch.path, "repository");
  await copyWorkTree(repository);
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "--quiet", "--message", "Parlor"]])
    await runAsUser(repository, "git", ...args);
  await installAndChat(scratch.path, "--install-links", `git+${pathToFileURL(repository)}`);
  return runAsUser(scratch.path, "node", "--version");
}
