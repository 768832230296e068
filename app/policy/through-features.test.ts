import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { read, runCalls, write } from "../../e2e/support/fenced.ts";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";
import { putFiles } from "../../e2e/support/trees.ts";
import { storeFile } from "../licks/edit-files.ts";

const start = (options = {}) => startRig({ respond: () => ({ text: "Done." }), ...options });

describe.runIf(process.platform === "linux")("what the host does for an agent", () => {
  test("a skills folder that a command links elsewhere opens nothing that was hidden", async () => {
    const rig = await start();
    putFiles(rig.home.outputs, { "other/1.txt": "decoy" });
    await rig.call("trust.set", { folder: rig.folder, trusted: true });
    const other = join(rig.home.outputs, "other");
    const { texts } = await runCalls(rig, [
      bash(`mkdir .agents && ln -s ${other} .agents/skills`),
      bash(`cat ${other}/1.txt`),
      read(`${other}/1.txt`),
    ]);
    expect(texts).toEqual(["[No output.]", expect.stringContaining("No such file"), expect.stringContaining("denied")]);
  });

  test("project notes that link into the real /tmp stay out of the prompt", async () => {
    const [rig, outside] = [await start(), await start()];
    putFiles(outside.user, { ticket: "decoy-ticket" });
    await runCalls(rig, [bash(`ln -s ${outside.user}/ticket AGENTS.md`)]);
    await rig.ask("Again.");
    expect(JSON.stringify(rig.model.requests).includes("decoy-ticket")).toBe(!outside.user.startsWith("/tmp/"));
  });
});

test("a trigger's file is not written through a link that has taken its folder's place", async () => {
  const rig = await start();
  rmSync(join(rig.home.licks, "watches"), { recursive: true });
  symlinkSync(rig.folder, join(rig.home.licks, "watches"));
  await expect(storeFile(rig.home.licks, { kind: "fswatch", name: "a" }, "{}")).rejects.toThrow();
  expect(readdirSync(rig.folder)).toEqual([]);
});

test("roles that are linked into the working folder are read-only there", async () => {
  const rig = await start();
  putFiles(rig.folder, { "roles/a.md": "" });
  symlinkSync(join(rig.folder, "roles"), join(rig.home.root, "agents"));
  expect((await runCalls(rig, [write("roles/a.md")])).cards).toHaveLength(1);
});

test("a cone in plan mode makes no folder by giving one to a scoop", async () => {
  const cone = [{ calls: [calling("scoop_scoop", { name: "A", writablePaths: ["made"] })] }];
  const rig = await startScoopRig({ cone }, { settings: { mode: "plan" } });
  await rig.ask("Go");
  expect([(await rig.results())[0].status, existsSync(join(rig.folder, "made"))]).toEqual(["ok", false]);
});

describe("a scoop that the user gave more than its cone has", () => {
  async function withUsersScoops(calls) {
    const rig = await startScoopRig({ cone: [{ calls }] }, { before: ({ user }) => mkdirSync(join(user, "diary")) });
    await rig.call("scoops.spawn", { name: "wide", writablePaths: ["~/diary"] });
    await rig.call("scoops.spawn", { name: "plain", writablePaths: ["."] });
    await rig.ask("Go");
    return rig;
  }

  test("takes no work from that cone", async () => {
    const feed = (scoop_name) => calling("feed_scoop", { scoop_name, prompt: "Work" });
    const rig = await withUsersScoops([feed("wide"), feed("plain")]);
    expect(await rig.results()).toMatchObject([
      { status: "error", text: expect.stringContaining("only the user") },
      { status: "ok" },
    ]);
  });

  test("is woken by that cone's schedule only once the user agrees", async () => {
    const content = "* * * * * a scoop:wide Work\n* * * * * b scoop:plain Work\n";
    const rig = await withUsersScoops([calling("write", { path: "~/.parlor/licks/crontab", content })]);
    expect(await rig.call("pending.list", {})).toMatchObject([
      { question: { summary: expect.stringContaining("it wakes wide") } },
    ]);
  });
});

test.runIf(process.platform === "linux")("a scoop can be given a folder in its cone's temp folder", async () => {
  const given = ({ messages }) => {
    const path = /\/\S+\/job/.exec(JSON.stringify(messages.at(-1)))[0];
    return { calls: [calling("scoop_scoop", { name: "A", prompt: path, visiblePaths: [], writablePaths: [path] })] };
  };
  const touching = ({ messages }) => ({
    calls: [bash(`touch ${/\/[\w/.-]+\/job/.exec(JSON.stringify(messages))[0]}/a`)],
  });
  const rig = await startScoopRig({
    cone: [{ calls: [bash("mkdir /tmp/job; echo $TMPDIR/job")] }, given],
    a: [touching],
  });
  await rig.send("Go");
  await rig.rest();
  expect(await rig.results("scoop:a")).toMatchObject([{ status: "ok" }]);
});
