import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nextCard, read, runCalls, startCalls, write } from "../../e2e/support/fenced.ts";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { putFiles } from "../../e2e/support/trees.ts";
import { findOnPath } from "../../scripts/find-program.ts";

const start = (options = {}) => startRig({ respond: () => ({ text: "Done." }), ...options });
const outside = (command) => bash(command, { unsandboxed: true });
const settle = (rig, { id }, answer = {}) => rig.call("pending.settle", { id, allowed: true, ...answer });
const always = (index = 0) => ({ allowed: true, always: index });

test("an approval parked across a crash is the same card, runs once when allowed, and cannot be decided twice", async () => {
  const rig = await start();
  const running = await startCalls(rig, [outside("echo ran >> ~/log")]);
  const card = await nextCard(rig);
  expect(card.question.action).toEqual({
    type: "command",
    command: "echo ran >> ~/log",
    folder: rig.folder,
    network: true,
    unfenced: true,
  });
  await rig.crash();
  expect(await rig.call("pending.list", {})).toEqual([card]);
  await settle(rig, card);
  expect(await running.results()).toMatchObject([{ status: "ok" }]);
  expect(readFileSync(join(rig.user, "log"), "utf8")).toBe("ran\n");
  await expect(settle(rig, card)).rejects.toThrow("already allowed");
});

test("a crash just after the yes neither asks again nor loses the call", async () => {
  const rig = await start();
  const running = await startCalls(rig, [write("~/notes/a.txt")]);
  const card = await nextCard(rig);
  await Promise.all([rig.crashAtCommit(1), settle(rig, card).catch(() => {})]);
  expect(await running.results()).toMatchObject([{ status: "ok" }]);
  expect(readFileSync(join(rig.user, "notes/a.txt"), "utf8")).toBe("changed\n");
});

test("a denial carries its note to the model", async () => {
  const rig = await start();
  const { texts } = await runCalls(rig, [outside("touch ran")], { allowed: false, text: "Use the mirror." });
  expect(texts).toEqual(["The user denied this, with a note: Use the mirror."]);
  expect(existsSync(join(rig.folder, "ran"))).toBe(false);
});

test("a message denies the parked call, and the rest of that reply raises no card", async () => {
  const rig = await start();
  const running = await startCalls(rig, [outside("true"), write("~/b.txt"), bash("echo fenced")]);
  await nextCard(rig);
  await rig.send("Not that way.");
  const [first, second, third] = await running.results();
  expect(first.text).toMatch(/wrote to you instead.*Not that way/);
  expect(second.text).toContain("has written to you");
  expect(third.text).toBe("fenced\n");
  expect((await runCalls(rig, [outside("true")])).cards).toHaveLength(1);
});

test("Always covers that exact command in that cone, until it is revoked", async () => {
  const rig = await start();
  await runCalls(rig, [outside("echo a")], always());
  await rig.restart();
  const again = await runCalls(rig, [outside("echo a"), outside("echo a; echo b")]);
  expect(again.cards.map(({ action }) => action.command)).toEqual(["echo a; echo b"]);

  await rig.call("cones.create", { name: "Other" });
  await rig.call("cones.use", { to: "Other" });
  expect((await runCalls(rig, [outside("echo a")])).cards).toHaveLength(1);
  await rig.call("cones.use", { to: "cone" });

  const [grant] = (await rig.call("host.open", {})).grants;
  await rig.call("grants.revoke", { id: grant.id });
  expect(await rig.event(({ type }) => type === "grants")).toMatchObject({ grants: [] });
  expect((await runCalls(rig, [outside("echo a")])).cards).toHaveLength(1);
});

test("a scope that the card does not offer is an error, and the card stays", async () => {
  const rig = await start();
  await startCalls(rig, [write(".git/config")]);
  const card = await nextCard(rig);
  await expect(settle(rig, card, { always: 0 })).rejects.toThrow("can only be allowed once");
  expect(await rig.call("pending.list", {})).toEqual([card]);
  expect((await rig.call("host.open", {})).grants).toEqual([]);
});

test("the network for all commands does not let one out of the fence", async () => {
  const rig = await start();
  await runCalls(rig, [bash("true", { network: true })], always(1));
  const { cards } = await runCalls(rig, [bash("echo other", { network: true }), outside("true")]);
  expect(cards).toMatchObject([{ action: { unfenced: true } }]);
});

test("a granted folder opens to commands too, but not its hooks, nor a link put in its place", async () => {
  const rig = await start();
  putFiles(rig.user, { "notes/.git/hooks/pre-push": "", "other/a": "" });
  expect((await runCalls(rig, [write("~/loose.txt")])).cards[0].scopes).toEqual([]);
  await runCalls(rig, [write("~/notes/a.txt")], always());
  const calls = [write("~/notes/deep/b.txt"), bash("touch ~/notes/c"), bash("echo > ~/notes/.git/hooks/pre-push")];
  expect((await runCalls(rig, calls)).results).toMatchObject([{ status: "ok" }, { status: "ok" }, { status: "error" }]);

  rmSync(join(rig.user, "notes"), { recursive: true });
  symlinkSync("other", join(rig.user, "notes"));
  const { results } = await runCalls(rig, [write("~/notes/d"), bash("touch ~/notes/d")]);
  expect(results).toMatchObject([{ status: "error" }, { status: "error" }]);
});

test("in ask mode reads go ahead, and each change and command asks with exactly what it will do", async () => {
  const rig = await start({ settings: { mode: "ask" } });
  putFiles(rig.folder, { "a.txt": "one\n" });
  const { cards, results } = await runCalls(rig, [read("a.txt"), write("a.txt", "two\n"), bash("touch ~/out")], {
    allowed: true,
  });
  expect(cards.map(({ action }) => action)).toMatchObject([
    { path: join(rig.folder, "a.txt"), patch: expect.stringContaining("-one\n+two") },
    { command: "touch ~/out", network: false, unfenced: false },
  ]);
  expect(results.map(({ status }) => status)).toEqual(["ok", "ok", "error"]);
});

test("a yes is for the diff that was shown: a file changed meanwhile asks again, and holds up no other agent", async () => {
  const rig = await start({ settings: { mode: "ask" } });
  const running = await startCalls(rig, [write("a.txt", "mine\n")]);
  const first = await nextCard(rig);
  await rig.call("cones.create", { name: "Other" });
  await rig.call("agent.configure", { to: "Other", mode: "auto" });
  await (await startCalls(rig, [write("a.txt", "theirs\n")], "Other")).results();
  await settle(rig, first);
  const second = await nextCard(rig);
  expect(second.question.action.patch).toContain("-theirs\n+mine");
  await settle(rig, second, { allowed: false });
  await running.results();
  expect(readFileSync(join(rig.folder, "a.txt"), "utf8")).toBe("theirs\n");
});

test("a path that leads to a secret by the time of the yes is refused", async () => {
  const rig = await start();
  putFiles(rig.user, { ".ssh/config": "" });
  const running = await startCalls(rig, [write("~/notes/authorized_keys")]);
  const card = await nextCard(rig);
  symlinkSync(".ssh", join(rig.user, "notes"));
  await settle(rig, card);
  expect((await running.results())[0].text).toContain("holds credentials");
});

test("plan mode changes nothing but scratch space, whatever is asked for", async () => {
  const rig = await start({ settings: { mode: "plan" } });
  writeFileSync(join(rig.folder, "a"), "seen");
  const calls = [write("b"), bash("touch b"), outside("touch b"), bash("cp a $TMPDIR/a && cat $TMPDIR/a")];
  const { texts, cards } = await runCalls(rig, calls, { allowed: true });
  expect(texts).toEqual([...Array(3).fill(expect.stringMatching(/plan mode.*present your plan/s)), "seen"]);
  expect([cards, existsSync(join(rig.folder, "b"))]).toEqual([[], false]);
  expect(rig.model.requests[0].system).toContain("Mode: plan");
});

test("a new cone takes the settings' mode, and asks if its folder holds the home folder", async () => {
  const rig = await start();
  const configure = async (change) => (await rig.call("agent.configure", change)).mode;
  symlinkSync(rig.user, join(rig.folder, "home"));
  await configure({ mode: "full" });
  expect((await rig.call("cones.create", { name: "Next" })).mode).toBe("auto");
  expect((await rig.call("cones.create", { name: "Wide", folder: join(rig.folder, "home") })).mode).toBe("ask");
  expect(await configure({ to: "Next", folder: "~" })).toBe("ask");
  expect(await configure({ to: "Next", mode: "auto" })).toBe("auto");
  expect(await configure({ folder: "~" })).toBe("full");
});

test.runIf(process.platform === "linux")(
  "without a sandbox, the host says how to get one and commands ask",
  async () => {
    const rig = await start();
    const bin = join(rig.user, "tools");
    mkdirSync(bin);
    for (const name of ["bash", "cat"]) symlinkSync(findOnPath(name), join(bin, name));
    // One that an agent could have put there is never run.
    writeFileSync(join(bin, "bwrap"), `#!/bin/sh\n: > ${rig.user}/ran`, { mode: 0o755 });
    await rig.restart(() => Object.assign(rig.env, { PATH: bin }));

    const { cards, texts } = await runCalls(rig, [bash("echo hi"), write("a")], { allowed: true });
    expect(cards).toMatchObject([
      { action: { unfenced: true }, reason: expect.stringContaining("Install the bubblewrap") },
    ]);
    expect(texts[0]).toBe("hi\n");
    expect((await rig.call("host.open", {})).sandbox).toEqual({
      works: false,
      problem: expect.stringContaining("restart"),
    });
    expect(existsSync(join(rig.user, "ran"))).toBe(false);
  },
);
