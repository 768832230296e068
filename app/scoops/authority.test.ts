import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";

const spawn = (more, name = "A") => calling("scoop_scoop", { name, prompt: "Work", ...more });
const write = (path) => calling("write", { path, content: "new" });
const read = (path) => calling("read", { path });

function before({ user, folder }) {
  for (const path of [join(folder, "src"), join(folder, "docs"), join(user, "diary")]) {
    mkdirSync(path);
    writeFileSync(join(path, "file"), `text of ${path.split("/").at(-1)}`);
  }
}

/** Answers each sudo-request with this tool, and otherwise ends its turn. */
const deciding = (tool) => (request) => {
  const id = /<lick id="(lk-\d+)" channel="sudo-request"/.exec(request.messages.at(-1).text)?.[1];
  return id ? { calls: [calling(tool, { lick_id: id, reason: "My call." })] } : { text: "Noted." };
};

async function startScoop(wishes, calls, { decide = "lick_dismiss", ...options } = {}) {
  const cone = [{ calls: [spawn(wishes)] }, ...Array(30).fill(deciding(decide))];
  const rig = await startScoopRig({ cone, a: [{ calls }] }, { before, ...options });
  await rig.send("Go");
  return rig;
}

async function outcomesOf(...scoop) {
  const rig = await startScoop(...scoop);
  await rig.rest();
  const results = await rig.results("scoop:a");
  return { rig, results, statuses: results.map(({ status }) => status) };
}

const approvals = async (rig) =>
  (await rig.call("pending.list", {})).filter(({ question }) => question.kind === "approval");

describe.runIf(process.platform === "linux")("in the sandbox", () => {
  test("by default a scoop sees its cone's folder, and writes only its own, shared/ and temp", async () => {
    const own = "~/.parlor/scoops/a";
    const allowed = [
      bash("cat src/file && git --version"),
      bash(`touch ${own}/note ~/.parlor/shared/note $TMPDIR/note`),
      write(`${own}/more`),
    ];
    const refused = [
      bash("touch src/new"),
      write("src/new"),
      bash("cat ~/diary/file"),
      read("~/diary/file"),
      bash("touch /new"),
      bash("touch ~/.parlor/licks/crontab"),
      bash(`echo forged > ${own}/reports/9.md`),
      write(`${own}/metadata.json`),
    ];
    const { results, statuses } = await outcomesOf({}, [...allowed, ...refused]);
    expect(statuses).toEqual([...allowed.map(() => "ok"), ...refused.map(() => "error")]);
    expect(JSON.stringify(results)).not.toContain("text of diary");
  });

  test("each path list replaces its default, and writable implies readable", async () => {
    const calls = [
      bash("cat docs/file && touch docs/new out/new"),
      bash("cat src/file"),
      bash("touch ~/.parlor/shared/x"),
      bash("touch ~/.parlor/scoops/a/x"),
    ];
    const { statuses } = await outcomesOf({ visiblePaths: [], writablePaths: ["docs", "out"] }, calls);
    expect(statuses).toEqual(["ok", "error", "error", "error"]);
  });

  test("a scoop that sees nothing can still run the system's tools", async () => {
    const { results } = await outcomesOf({ visiblePaths: [], writablePaths: [] }, [
      bash("seq 3 | tail -1; ls ~/project"),
    ]);
    expect(results[0].text).toMatch(/^3\n.*No such file/);
  });

  test.each(["auto", "full"])("in %s mode a worker writes its cone's folder, and a reviewer cannot", async (mode) => {
    const tries = (role) => outcomesOf({ role }, [bash("touch src/new")], { settings: { mode } });
    expect([(await tries("worker")).statuses, (await tries("reviewer")).statuses]).toEqual([["ok"], ["error"]]);
  });

  test("what its cone's repository guards stays guarded for a scoop given one part of it", async () => {
    const withHooks = (paths) => {
      before(paths);
      mkdirSync(join(paths.folder, "src/hooks"));
      execFileSync("sh", ["-c", "git init -q && git config core.hooksPath src/hooks"], { cwd: paths.folder });
    };
    const calls = [bash("touch src/new"), bash("touch src/hooks/pre-commit")];
    expect((await outcomesOf({ writablePaths: ["src"] }, calls, { before: withHooks })).statuses).toEqual([
      "ok",
      "error",
    ]);
  });

  test("allowedCommands refuses whatever else a command line holds", async () => {
    const calls = [bash("cat src/file | wc -c"), bash("cat $(ls src)"), bash("env sh -c 'rm src/file'")];
    expect((await outcomesOf({ allowedCommands: ["cat", "wc"] }, calls)).statuses).toEqual(["ok", "error", "error"]);
  });

  test("the network is approved once for a whole fan-out", async () => {
    const server = createServer((_, response) => response.end("reached"));
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const visit = [{ calls: [bash(`exec 3<>/dev/tcp/127.0.0.1/${server.address().port}`)] }];
    const cone = [{ calls: [spawn({ network: true }), spawn({ network: true }, "B"), spawn({}, "C")] }];
    const rig = await startScoopRig({ cone, a: visit, b: visit, c: visit });
    await rig.send("Go");
    const { pending } = await rig.event(({ type }) => type === "asked");
    await rig.call("pending.settle", { id: pending.id, allowed: true });
    await rig.rest();
    const results = await Promise.all(["a", "b", "c"].map((handle) => rig.results(`scoop:${handle}`)));
    expect(results.flat().map(({ status }) => status)).toEqual(["ok", "ok", "error"]);
  });
});

test.each([
  [{ writablePaths: ["~/diary"] }, "may not write"],
  [{ writablePaths: [".git/hooks"] }, "may not write"],
  [{ visiblePaths: ["~/.ssh"] }, "credentials"],
  [{ visiblePaths: ["~/.parlor/private"] }, "private"],
  [{ role: "scout", writablePaths: ["src"] }, "only reads"],
])("a scoop is never given more than its creator has: %j", async (wishes, sentence) => {
  const rig = await startScoop(wishes, []);
  await rig.rest();
  expect(await rig.results()).toMatchObject([{ status: "error", text: expect.stringContaining(sentence) }]);
  expect(await rig.agents()).toHaveLength(1);
});

test("a scoop loses what its cone loses, and a cone in plan mode cannot write through it", async () => {
  const cone = [{ calls: [spawn({ role: "worker", prompt: undefined })] }];
  const rig = await startScoopRig(
    { cone, a: [{ calls: [write("src/new")] }, { text: "No." }, { calls: [write("src/new")] }] },
    { before },
  );
  await rig.ask("Go");
  await rig.call("agent.configure", { mode: "plan" });
  await rig.ask("Write", { to: "scoop:a" });
  await rig.call("agent.configure", { mode: "auto", folder: "~/diary" });
  await rig.send("Write", { to: "scoop:a" });
  await rig.until(async () => (await approvals(rig)).length === 1);
  expect(existsSync(join(rig.folder, "src/new"))).toBe(false);
});

test("a cone can confirm what it may do itself", async () => {
  const { rig, statuses } = await outcomesOf({}, [write("src/new")], { decide: "lick_confirm" });
  expect(statuses).toEqual(["ok"]);
  expect(readFileSync(join(rig.folder, "src/new"), "utf8")).toBe("new");
  expect(await rig.licks("sudo-request")).toMatchObject([{ actions: ["confirm", "dismiss"] }]);
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("a cone's dismissal reaches the scoop with its reason", async () => {
  const { results } = await outcomesOf({}, [write("src/new")]);
  expect(results).toMatchObject([{ status: "error", text: expect.stringContaining("My call.") }]);
});

test("what its cone may not do is the user's to allow, whatever the cone says", async () => {
  const rig = await startScoop({}, [write("~/diary/new")], { decide: "lick_confirm" });
  await rig.until(async () => (await rig.results()).some(({ text }) => text.includes("only the user can allow")));
  expect(existsSync(join(rig.user, "diary/new"))).toBe(false);

  const [{ id, agent }] = await approvals(rig);
  await rig.call("pending.settle", { id, allowed: true });
  await rig.rest();
  expect([agent, existsSync(join(rig.user, "diary/new"))]).toEqual(["scoop:a", true]);
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("a scoop that had the network from its cone's grant loses it with the grant", async () => {
  const idle = (name) => spawn({ network: true, prompt: undefined }, name);
  const rig = await startScoopRig({
    cone: [{ calls: [bash("true", { network: true })] }, { calls: [idle("A")] }],
    a: [
      { calls: [bash("true", { network: true })] },
      { text: "Had it." },
      { calls: [bash("true", { network: true })] },
    ],
  });
  const input = await rig.send("Go");
  const { pending } = await rig.event(({ type }) => type === "asked");
  const always = pending.question.scopes.findIndex(({ type }) => type === "network");
  await rig.call("pending.settle", { id: pending.id, allowed: true, always });
  await rig.outcome(input);
  expect((await rig.ask("Work", { to: "scoop:a" })).answer).toBe("Had it.");

  await rig.call("grants.revoke", { id: (await rig.call("host.open", {})).grants[0].id });
  await rig.send("Again", { to: "scoop:a" });
  await rig.until(async () => (await approvals(rig)).some(({ agent }) => agent === "scoop:a"));
});
