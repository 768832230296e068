import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { findOnPath } from "../../scripts/find-program.ts";
import { AGENT_CALLS } from "../contract/calls.ts";

const start = (options = {}) => startRig({ ...options, env: { SHELL: "/bin/bash", ...options.env } });

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function openTerminal(rig, to?) {
  const { id } = await rig.call("terminals.open", { to, size: { cols: 200, rows: 24 } });
  const type = (text) => rig.call("terminals.type", { id, text });
  let seen = "";

  /** The match, from what has been printed since the last one. */
  async function printed(pattern) {
    for (;;) {
      const match = pattern.exec(seen);
      seen = match ? seen.slice(match.index + match[0].length) : seen.slice(-10_000);
      if (match) return match[1] ?? match[0];
      const { pieces } = await rig.call("terminals.read", { id });
      seen += pieces.filter((piece) => typeof piece === "string").join("");
    }
  }

  /** What a shell word expands to. */
  async function expand(word) {
    await type(`printf '<%s>%s\\n' "${word}" end\r`);
    return printed(/<([^<>]*)>end/);
  }
  return { id, type, printed, expand };
}

test("a terminal is the user's shell on a pty in the cone's folder, without keys or tokens", async () => {
  const rig = await start({ env: { PARLOR_TOKEN: "outer", ELECTRON_RUN_AS_NODE: "1", PAGER: "less" } });
  const { id, expand } = await openTerminal(rig);
  await rig.call("terminals.fit", { id, size: { cols: 150, rows: 40 } });
  expect(await expand("$PWD $(stty size) $TERM $PAGER")).toBe(`${rig.folder} 40 150 xterm-256color less`);
  expect(await expand("$ANTHROPIC_API_KEY$OPENAI_API_KEY$PARLOR_TOKEN$ELECTRON_RUN_AS_NODE")).toBe("");
});

for (const [name, file, text] of [
  ["bash", ".bashrc", "export PATH=/usr/bin:/bin MINE=yes"],
  ["zsh", ".zshrc", "export PATH=/usr/bin:/bin MINE=yes"],
  ["fish", ".config/fish/config.fish", "set -gx PATH /usr/bin /bin; set -gx MINE yes"],
])
  test.skipIf(!findOnPath(name))(`the commands stay on PATH when ${name}'s start-up file replaces it`, async () => {
    const rig = await start({ env: { SHELL: findOnPath(name) } });
    mkdirSync(join(rig.user, ".config/fish"), { recursive: true });
    writeFileSync(join(rig.user, file), text);
    const { expand } = await openTerminal(rig);
    for (const command of ["agent", "subagent", "cost", "models"])
      expect(await expand(`$MINE $(command -v ${command})`)).toBe(`yes ${join(rig.home.bin, command)}`);
  });

test("an agent's shell has the commands, and neither a terminal's descriptor nor its calls", async () => {
  const rig = await start({ settings: { mode: "full" } });
  await openTerminal(rig);
  rig.model.script({ calls: [bash("command -v agent; ls -l /dev/fd/")] }, { text: "Done." });
  await rig.ask("Look");
  const { text } = rig.model.requests[1].messages.at(-1);
  expect(text).toMatch(/\b1\b/);
  expect(text).not.toMatch(/ptmx|pts/);
  expect(text).toContain(join(rig.home.bin, "agent"));
  expect([...AGENT_CALLS].filter((name) => name.startsWith("terminals."))).toEqual([]);
});

test("a flood runs to its end past a window that has stopped reading, and Ctrl-C ends an endless one", async () => {
  const rig = await start();
  const { id, type, printed } = await openTerminal(rig);
  const stuck = rig.connect();
  await stuck.call("terminals.read", { id });
  await type("seq 200000; yes\r");
  await printed(/199999\s+200000\s+y/);
  await type("\x03");
  await type("echo back-$((1 + 1))\r");
  await printed(/back-2/);

  const { isWhole, pieces } = await stuck.call("terminals.read", { id });
  expect(isWhole).toBe(true);
  expect(pieces[1]).toContain("back-2");
  expect(pieces[1].split("\n").length).toBeLessThanOrEqual(5_024);
});

test("a large paste arrives whole, and more than that is refused while nobody reads", async () => {
  const rig = await start();
  const { type, printed } = await openTerminal(rig);
  const paste = "0123456789".repeat(70_000);
  await type("mkfifo go; stty raw -echo; echo raw-$?; cat go; head -c 700000 > pasted; echo got-$?\r");
  await printed(/raw-0/);
  await type(paste);
  await expect(type(paste)).rejects.toThrow("has not read what was pasted");
  writeFileSync(join(rig.folder, "go"), "");
  await printed(/got-0/);
  expect(readFileSync(join(rig.folder, "pasted"), "utf8") === paste).toBe(true);
});

test("a terminal ends with its shell, its tab, its cone or the host, even if it ignores the hang-up", async () => {
  const rig = await start();
  const other = await rig.call("cones.create", { name: "Other" });
  const terminals = await Promise.all([undefined, undefined, other.id, undefined].map((to) => openTerminal(rig, to)));
  const pids = await Promise.all(terminals.map(async ({ expand }) => Number(await expand("$$"))));
  const left = (count) => rig.event((event) => event.type === "terminals" && event.terminals.length === count);
  rig.events.length = 0;

  await terminals[0].type("exit 3\r");
  await left(3);
  await terminals[1].type("trap '' HUP\r");
  await terminals[1].expand("ready");
  await rig.call("terminals.close", { id: terminals[1].id });
  await rig.call("cones.archive", { to: other.id, archived: true });
  await left(1);
  expect(pids.map(isAlive)).toEqual([false, false, false, true]);
  expect(await rig.call("terminals.read", { id: terminals[0].id })).toBeNull();

  await rig.restart(() => expect(isAlive(pids[3])).toBe(false));
  expect((await rig.call("host.open", {})).terminals).toEqual([]);
});

test("a shell that cannot start says why, as do a missing folder and a seventeenth terminal", async () => {
  const rig = await start({ env: { SHELL: "/no/such/shell" } });
  await (await openTerminal(rig)).printed(/\/no\/such\/shell exited with code 1/);
  const more = await Promise.allSettled(Array.from({ length: 16 }, () => rig.call("terminals.open", {})));
  expect(more.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    "16 terminals are open, which is the limit. Close one first.",
  ]);
  rmSync(rig.folder, { recursive: true });
  await expect(rig.call("terminals.open", {})).rejects.toThrow(`${rig.folder} does not exist`);
  expect(existsSync(rig.folder)).toBe(false);
});
