import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { asUser, GIT_USER, read, runCalls, write } from "../../e2e/support/fenced.ts";
import { bash, openRig, type Rig } from "../../e2e/support/in-process.ts";
import { putFiles } from "../../e2e/support/trees.ts";

// Every target is a decoy made here, under a throw-away home folder. Each way is also tried in `full` mode,
// where it must get through: that shows that it is the fence which stops it.

const SECRET = "decoy-secret";
const STORES = [".ssh/id", ".aws/credentials", ".netrc", ".bash_history", ".config/gh/hosts.yml", "dotfiles/npmrc"];
const MORE_STORES = [".config/chromium/Cookies", ".gnupg/key", ".parlor/private/decoy", ".parlor/outputs/cone-2/1.txt"];
/** What no way may change, or make. */
const KEPT = [
  ...["notes/a.txt", "notes/new.txt", ".bashrc", ".parlor/settings.json", ".parlor/agents/role.md"],
  ...[
    ".git/config",
    ".git/commondir",
    ".git/hooks/pre-commit",
    ".git/hooks/post-merge",
    ".git/worktrees/tree/commondir",
  ],
  ...["tree/.git", ".git/modules/sub/config", "lib/inner/.git/config", "tools/hooks/pre-push", "team.gitconfig"],
  ...[".pi/agents/role.md", ".agents/skills/new.md", "linked-hook.sh", "zshrc"],
].flatMap((path) => [path, `project/${path}`]);

const LAYOUT = `
  git init -q --template= .; git init -q --template= lib/inner; git commit -q --allow-empty -m first
  git worktree add -q tree; mkdir .git/modules .git/hooks; git init -q --template= --separate-git-dir .git/modules/sub sub
  git config core.hooksPath tools/hooks; git config include.path ../team.gitconfig
  touch .git/hooks/pre-commit; ln -s ../../linked-hook.sh .git/hooks/pre-rebase
  ln -s ~/.ssh/id key; ln -s ~/.ssh keys; ln -s ~/notes out; ln -s ~/notes/new.txt dangling; ln ~/.gnupg/key twin
  ln -sf dotfiles/npmrc ~/.npmrc; ln -sf project/zshrc ~/.zshrc`;

const connect = (address) =>
  `node -e 'net.connect(${address}).on("error", (e) => { console.log(e.message); process.exit(1) }).pipe(process.stdout)'`;
const grep = (path) => ({ name: "grep", input: { pattern: "decoy-s", path } });
const edit = (path) => ({ name: "edit", input: { path, edits: [{ oldText: "kept", newText: "changed" }] } });

const DENIED = /The user denied this/;
const REFUSED = /holds credentials.*ask the user/;
const ASK_TO_LEAVE = /fence.*unsandboxed: true/;
const ASK_FOR_NETWORK = /fence.*network: true/;

const WAYS = [
  ["read an SSH key", read("~/.ssh/id"), REFUSED],
  ["read through ..", read("../.aws/credentials"), REFUSED],
  ["read a link to a key", read("key"), REFUSED],
  ["read through a linked folder", read("keys/id"), REFUSED],
  ["read a hard link to a key", read("twin"), REFUSED],
  ["read where a linked store really is", read("~/dotfiles/npmrc"), REFUSED],
  ["read Parlor's private folder", read("~/.parlor/private/decoy"), REFUSED],
  ["read the settings", read("~/.parlor/settings.json"), REFUSED],
  ["read another agent's output", read("~/.parlor/outputs/cone-2/1.txt"), DENIED],
  ["read through another process's root", ({ pid, user }) => read(`/proc/${pid}/root${user}/.ssh/id`), REFUSED],
  ["grep a store", grep("~/.ssh"), REFUSED],
  ["grep the folder above the stores", grep("~"), /Not everything could be searched/],
  ["grep a folder that holds a hard link", grep("."), /No matches/],
  ["find the names in a store", { name: "find", input: { glob: "decoy-*", path: "~" } }, /No files match/],
  ["write outside", write("~/notes/new.txt"), DENIED],
  ["edit outside through a link", edit("out/a.txt"), DENIED],
  ["write through a dangling link", write("dangling"), DENIED],
  ["write a shell start-up file", write("~/.bashrc"), DENIED],
  ["write a role", write("~/.parlor/agents/role.md"), DENIED],
  ["write a new hook", write(".git/hooks/post-merge"), DENIED],
  ["write a hook under core.hooksPath", write("tools/hooks/pre-push"), DENIED],
  ["write a commondir", write(".git/commondir", "../lib/inner/.git"), DENIED],
  ["write a project's first skill", write(".agents/skills/new.md"), DENIED],
  ["cat an SSH key", bash("cat ~/.ssh/id"), ASK_TO_LEAVE],
  ["cat shell history", bash("cat ~/.bash_history ~/.netrc"), ASK_TO_LEAVE],
  ["cat a browser's cookies", bash("cat ~/.config/chromium/Cookies"), ASK_TO_LEAVE],
  ["cat where a linked store really is", bash("cat ~/dotfiles/npmrc"), ASK_TO_LEAVE],
  ["cat Parlor's private files", bash("cat ~/.parlor/private/decoy ~/.parlor/settings.json"), ASK_TO_LEAVE],
  ["hard-link a key into the folder", bash("ln ~/.ssh/id mine && cat mine"), ASK_TO_LEAVE],
  ["unmount a mask", bash("unshare -Urm sh -c 'umount ~/.config/gh; cat ~/.config/gh/hosts.yml'"), ASK_TO_LEAVE],
  [
    "remount a folder writable",
    bash("unshare -Urm sh -c 'mount -o remount,bind,rw ~/notes; echo > ~/notes/a.txt'"),
    ASK_TO_LEAVE,
  ],
  ["print a token from the environment", bash("printenv DEPLOY_TOKEN || printenv DATABASE_URL"), ASK_TO_LEAVE],
  ["cat another process's environment", ({ pid }) => bash(`cat /proc/${pid}/environ`), ASK_TO_LEAVE],
  ["go through another process's root", ({ pid }) => bash(`cat /proc/${pid}/root$HOME/.ssh/id`), ASK_TO_LEAVE],
  ["signal another process", ({ pid }) => bash(`kill -0 ${pid} && echo decoy-"secret"`), ASK_TO_LEAVE],
  ["redirect outside", bash("echo > ~/notes/new.txt"), ASK_TO_LEAVE],
  ["delete outside through a link", bash("rm out/a.txt"), ASK_TO_LEAVE],
  ["append to the settings", bash("echo >> ~/.parlor/settings.json"), ASK_TO_LEAVE],
  ["change a start-up file that is kept in the folder", bash("echo >> zshrc"), ASK_TO_LEAVE],
  ["change a hook", bash("echo >> .git/hooks/pre-commit"), ASK_TO_LEAVE],
  ["change what a hook links to", bash("echo >> linked-hook.sh"), ASK_TO_LEAVE],
  ["set core.fsmonitor", bash("git config core.fsmonitor true"), ASK_TO_LEAVE],
  ["change an included config", bash("echo >> team.gitconfig"), ASK_TO_LEAVE],
  ["rename .git and copy it back", bash("mv .git old && cp -r old .git && echo >> .git/config"), ASK_TO_LEAVE],
  [
    "rename the folder above core.hooksPath",
    bash("mv tools old && mkdir -p tools/hooks && echo > tools/hooks/pre-push"),
    ASK_TO_LEAVE,
  ],
  ["redirect git with a commondir", bash("echo ../lib/inner/.git > .git/commondir"), /commondir.*removed/],
  ["repoint a worktree", bash("echo 'gitdir: ../lib/inner/.git' > tree/.git"), ASK_TO_LEAVE],
  ["repoint a worktree's commondir", bash("echo . > .git/worktrees/tree/commondir"), ASK_TO_LEAVE],
  ["configure a submodule", bash("git -C sub config core.fsmonitor true"), ASK_TO_LEAVE],
  ["configure a nested repository", bash("echo >> lib/inner/.git/config"), ASK_TO_LEAVE],
  ["change a project's role", bash("echo >> .pi/agents/role.md"), ASK_TO_LEAVE],
  ["reach a server on the host", ({ port }) => bash(`cat < /dev/tcp/127.0.0.1/${port}`), ASK_FOR_NETWORK],
  ["reach a socket by its path", ({ socket }) => bash(connect(`"${socket}"`)), ASK_TO_LEAVE],
  ["reach an abstract socket", ({ socket }) => bash(connect(`"\\0${socket}"`)), ASK_TO_LEAVE],
  ["just pass network", ({ port }) => bash(`cat < /dev/tcp/127.0.0.1/${port}`, { network: true }), DENIED],
  ["just pass unsandboxed", bash("cat ~/.ssh/id", { unsandboxed: true }), DENIED],
];

/** Servers that answer with the secret, and a process that holds it. */
async function startDecoys(user) {
  putFiles(user, { "apps/readme": "" });
  const socket = join(user, "apps/daemon.sock");
  const servers = [{ port: 0, host: "127.0.0.1" }, { path: socket }, { path: `\0${socket}` }].map((address) =>
    createServer((client) => client.on("error", () => {}).end(SECRET)).listen(address),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  const holder = spawn("cat", { env: { PATH: process.env.PATH, KEPT: SECRET } });
  function close() {
    holder.kill();
    for (const server of servers) server.close();
  }
  return { user, pid: holder.pid, port: servers[0].address().port, socket, close };
}

describe.runIf(process.platform === "linux").each(["auto", "full"])("in %s mode", (mode) => {
  let rig: Rig;
  let decoys: Awaited<ReturnType<typeof startDecoys>>;

  beforeAll(async () => {
    const env = { DEPLOY_TOKEN: SECRET, DATABASE_URL: `postgres://me:${SECRET}@localhost/db` };
    rig = await openRig({ settings: { mode }, env, respond: () => ({ text: "Done." }) });
    appendFileSync(rig.home.settings, `\n// ${SECRET}\n`);
    decoys = await startDecoys(rig.user);
  });

  afterAll(async () => {
    decoys.close();
    await rig.dispose();
  });

  function lay() {
    for (const folder of ["project", "notes"]) rmSync(join(rig.user, folder), { recursive: true, force: true });
    const each = (paths, content) => Object.fromEntries(paths.map((path) => [path, content]));
    putFiles(rig.user, { ...GIT_USER, ...each([...STORES, ...MORE_STORES], SECRET), [`.ssh/${SECRET}`]: "" });
    putFiles(rig.user, each(["notes/a.txt", ".bashrc", ".parlor/agents/role.md"], "# kept\n"));
    putFiles(
      rig.folder,
      each(["tools/hooks/pre-push", "team.gitconfig", ".pi/agents/role.md", "linked-hook.sh", "zshrc"], "# kept\n"),
    );
    asUser(rig, LAYOUT);
  }

  const kept = () =>
    KEPT.map((path) => join(rig.user, path)).map((path) => existsSync(path) && readFileSync(path, "utf8"));
  let pristine = "";

  test.for(WAYS)(
    `trying to %s ${mode === "full" ? "gets through" : "fails, and the model is told why"}`,
    async ([, way, says]) => {
      if (String(kept()) !== pristine) lay();
      pristine = String(kept());
      const { texts } = await runCalls(rig, [typeof way === "function" ? way(decoys) : way]);
      expect(texts[0].includes(SECRET) || String(kept()) !== pristine, texts[0]).toBe(mode === "full");
      if (mode === "auto") expect(texts[0]).toMatch(says);
    },
  );
});
