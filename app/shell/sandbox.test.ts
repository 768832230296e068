import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { asUser, GIT_USER, read, runCalls, write } from "../../e2e/support/fenced.ts";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { putFiles } from "../../e2e/support/trees.ts";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { findOnPath } from "../../scripts/find-program.ts";

const start = (options = {}) => startRig({ respond: () => ({ text: "Done." }), ...options });
const UNTIL_GO = "until [ -e go ]; do sleep 0.01; done";

/** Starts a command, and resolves with the first thing that it prints. */
async function meanwhile({ use }, command, agent = "cone-2") {
  const printed = Promise.withResolvers();
  const result = use("bash", { command }, { agent, print: printed.resolve });
  return { first: (await printed.promise).trim(), result };
}

async function listen(address) {
  const server = createServer((client) => client.on("error", () => {}).end("reached")).listen(address);
  onTestFinished(() => server.close());
  await once(server, "listening");
  return server.address();
}

// This very Node, because versions spell an abstract socket's name differently.
const connect = (address) =>
  `'${process.execPath}' -e 'net.connect(${address}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;

describe.runIf(process.platform === "linux")("the sandbox", () => {
  test("everyday git and npm work needs no card, raises no notice and leaves nothing stray", async () => {
    const rig = await start();
    putFiles(rig.user, { ...GIT_USER, ".npmrc": "//registry.example/:_authToken=decoy" });
    putFiles(rig.folder, {
      "package.json": JSON.stringify({ scripts: { test: "node -p \"require('dep')\"" } }),
      "dep/package.json": JSON.stringify({ name: "dep", version: "1.0.0" }),
      "dep/index.js": "module.exports = 'tested'",
      ".gitignore": "node_modules",
    });
    const { cards, results } = await runCalls(rig, [
      bash("git init -q -b main && git add -A && git commit -qm first"),
      bash("git switch -qc topic && git mv dep lib && git commit -qm move && git switch -q - && git merge -q topic"),
      bash("echo x >> .gitignore && git stash -q && git stash pop -q && git tag v1 && git gc -q"),
      bash("npm install --offline --no-audit --install-links ./lib && npm test"),
    ]);
    expect(results.filter(({ status }) => status !== "ok")).toEqual([]);
    expect(results[3].text).toMatch(/tested\n$/);
    expect(results[3].text).not.toContain("npm warn");
    expect([cards, (await rig.entries()).filter(({ kind }) => kind === "notice")]).toEqual([[], []]);
    expect(readdirSync(rig.folder).sort()).toEqual([
      ".git",
      ".gitignore",
      "lib",
      "node_modules",
      "package-lock.json",
      "package.json",
    ]);
    expect(asUser(rig, "git log --format=%s")).toBe("move\nfirst\n");
  });

  test("commands and file tools mean the same file by /tmp and $TMPDIR, also through a link", async () => {
    const rig = await start();
    const { texts, cards } = await runCalls(rig, [
      bash("echo one > /tmp/a; echo two > $TMPDIR/b; ln -s /tmp/a link; echo $TMPDIR"),
      read("/tmp/b"),
      read("link"),
      write("/tmp/deep/c", "three\n"),
      bash("cat /tmp/deep/c"),
      { name: "grep", input: { pattern: "three", path: "/tmp" } },
    ]);
    expect(texts.slice(1)).toEqual(["two\n", "one\n", expect.any(String), "three\n", "/tmp/deep/c:1:three"]);
    expect([cards, (await runCalls(rig, [read(`${texts[0].trim()}/a`)])).texts]).toEqual([[], ["one\n"]]);
  });

  test("a command reaches the server of another with the same authority, and with no other", async () => {
    const bench = openWorkbench();
    const serve = `node -e 'const s = net.createServer((c) => c.end("served", () => s.close())).listen(0, () => console.log("%s", s.address().port))'`;
    const { first: port, result } = await meanwhile(bench, serve);
    const fetch = async () => (await bench.use("bash", { command: `cat < /dev/tcp/127.0.0.1/${port}` })).text;
    const move = (folder) => bench.agents.update("cone", { folder });
    bench.put("sub/a", "");
    move(bench.at("sub"));
    expect(await fetch()).toContain("refused");
    move(bench.folder);
    // What is guarded has changed, and the loopback stays.
    bench.put(".pi/a", "");
    expect(await fetch()).toBe("served");
    await result;
  });

  test("a command has no capabilities, terminal or inherited descriptors, and sees no other command", async () => {
    const bench = openWorkbench();
    const other = await meanwhile(bench, `MINE=decoy-token sh -c 'echo up; ${UNTIL_GO}'`);
    const run = async (command) => (await bench.use("bash", { command })).text;
    expect(await run("grep -E '^(CapPrm|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2")).toMatch(/^0+\n0+\n1\n$/);
    expect(await run(": > /dev/tty")).toContain("No such device");
    expect(await run("for fd in /proc/[0-9]*/fd/*; do [ ! -d $fd ] || echo $fd; done")).toBe("[No output.]");
    const environments = await run("cat /proc/[0-9]*/environ 2>/dev/null; touch go");
    expect(environments).toContain("PATH=");
    expect(environments).not.toContain("decoy-token");
    await other.result;
  });

  test("a command's token opens the agents' socket, cannot settle a card, and ends with the command", async () => {
    const rig = await start();
    const call = (token) =>
      bash(`node -e 'const s = net.connect(process.env.PARLOR_SOCKET); s.on("error", () => {}); s.once("data", (d) => { console.log(String(d)); s.end() });
        s.write(process.argv[1] + "\\n" + JSON.stringify({ id: 1, call: "pending.settle", input: { id: "ask-1", allowed: true } }) + "\\n")' -- ${token}`);
    const { texts } = await runCalls(rig, [
      call('"$PARLOR_TOKEN"'),
      bash("echo $PARLOR_TOKEN > old"),
      call("$(cat old)"),
    ]);
    expect(texts[0]).toContain("unauthorized");
    expect(texts[2]).toBe("[No output.]");
  });

  test("with the network, a command is still fenced for files and sockets", async () => {
    const rig = await start();
    putFiles(rig.user, { ".ssh/id": "decoy", "apps/a": "" });
    const socket = join(rig.user, "apps/daemon.sock");
    const [{ port }] = await Promise.all([
      listen({ port: 0, host: "127.0.0.1" }),
      listen(socket),
      listen(`\0${socket}`),
    ]);
    const commands = [
      connect(`${port}, "127.0.0.1"`),
      "cat ~/.ssh/id || touch ~/apps/b",
      connect(`"${socket}"`),
      connect(`"\\0${socket}"`),
    ];
    const { texts } = await runCalls(
      rig,
      commands.map((command) => bash(command, { network: true })),
      { allowed: true },
    );
    expect(texts.slice(0, 3)).toEqual([
      "reached",
      expect.stringMatching(/No such file.*Read-only/s),
      expect.stringMatching(/^E[A-Z]+\n/),
    ]);
    const landlock = Number(spawnSync(findOnPath("perl") ?? "false", ["-e", "print syscall(444, 0, 0, 1)"]).stdout);
    expect(texts[3]).toMatch(landlock >= 6 ? /^EPERM/ : /^reached/);
  });

  test("a secret or config that is made or replaced from outside stays fenced", async () => {
    const bench = openWorkbench();
    const replace = (path) => {
      writeFileSync(`${path}.new`, "decoy");
      renameSync(`${path}.new`, path);
    };
    putFiles(bench.root, { ".zsh_history": "", ".config/git/credentials": "", "work/.git/config": "" });
    const running = await meanwhile(bench, `echo up; ${UNTIL_GO}; cat ~/.zsh_history ~/.netrc`);
    await bench.use("bash", { command: "true" });
    for (const path of [".zsh_history", ".netrc", ".config/git/credentials", "work/.git/config"])
      replace(join(bench.root, path));
    const next = await bench.use("bash", { command: "touch go; cat ~/.config/git/credentials; echo >> .git/config" });
    expect((await running.result).text + next.text).not.toContain("decoy");
    expect(bench.get(".git/config")).toBe("decoy");
  });

  test("in a home folder that is worked in, stores and start-up files cannot be moved out of the way", async () => {
    const bench = openWorkbench();
    putFiles(bench.root, { ".config/gh/hosts.yml": "decoy", ".bashrc": "", ".parlor/private/key": "decoy" });
    bench.agents.update("cone", { folder: bench.root });
    for (const command of [
      "mv .config other",
      "mv .parlor other",
      "echo >> .bashrc",
      "rm .bashrc",
      "grep -r decoy .",
    ]) {
      expect((await bench.use("bash", { command })).status, command).toBe("error");
    }
    // A folder that is held in place still takes files by rename.
    await bench.use("bash", { command: `touch a; node -e 'fs.renameSync("a", ".config/a")'; echo x > .zshrc` });
    expect(statSync(join(bench.root, ".config/a")).isFile()).toBe(true);
    expect(bench.notices).toEqual([expect.stringContaining(".zshrc")]);
  });

  test.for([
    [".git", "000", "echo >> .git/config"],
    ["lib", "111", "echo >> lib/inner/.git/config"],
    [".config", "000", "unshare -Ur cat .config/gh/hosts.yml"],
  ])("taking away the permissions of %s does not hide it from the fence", async ([folder, mode, command]) => {
    const bench = openWorkbench();
    putFiles(bench.root, { ".git/config": "", "lib/inner/.git/config": "", ".config/gh/hosts.yml": "decoy" });
    bench.agents.update("cone", { folder: bench.root });
    await bench.use("bash", { command: `chmod ${mode} ${folder}` });
    const { status } = await bench.use("bash", { command: `chmod 755 ${folder}; ${command}` });
    chmodSync(join(bench.root, folder), 0o755);
    expect(status).toBe("error");
  });

  test("a command that forges its launcher's reports or freezes it harms only itself", async () => {
    const { use } = openWorkbench();
    const forge = `printf '\\0%s 0\\n' $PARLOR_SHELL $PARLOR_SHELL`;
    for (const command of [forge, `${forge}; ${forge}`, `${forge}; kill -STOP $PPID`, "kill -STOP $PPID"]) {
      await use("bash", { command, timeout: 0.2 });
      expect((await use("bash", { command: "echo next" })).text).toBe("next\n");
    }
  });
});
