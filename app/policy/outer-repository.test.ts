import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asUser, GIT_USER, runCalls } from "../../e2e/support/fenced.ts";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { putFiles } from "../../e2e/support/trees.ts";

const COMMIT = "echo $RANDOM >> a && git add a && git commit -qm work";

async function workingIn(folder) {
  const rig = await startRig({ respond: () => ({ text: "Done." }) });
  putFiles(rig.user, GIT_USER);
  putFiles(rig.folder, { "packages/one/a": "", other: "" });
  asUser(rig, "git init -q -b main && git add -A && git commit -qm first && git worktree add -q ../tree");
  await rig.call("agent.configure", { folder: join(rig.user, folder) });
  return { rig, writable: join(rig.folder, ".git") };
}

describe.runIf(process.platform === "linux")("a repository outside the working folder", () => {
  test.for(["project/packages/one", "tree"])("one Always lets %s commit, still fenced", async (folder) => {
    const { rig, writable } = await workingIn(folder);
    expect((await runCalls(rig, [bash(COMMIT)])).texts[0]).toContain(`writable: "${writable}"`);
    const work = [bash(COMMIT, { writable }), bash(`${COMMIT} && echo >> a && git stash -q && git stash pop -q`)];
    const beyond = ["config", "hooks/pre-commit", "worktrees/tree/commondir", "../other"];
    const { cards, results } = await runCalls(
      rig,
      [...work, ...beyond.map((path) => bash(`echo >> ${writable}/${path}`))],
      { allowed: true, always: 0 },
    );
    expect(cards).toMatchObject([{ action: { command: COMMIT, writable, unfenced: false } }]);
    expect(results.map(({ status }) => status)).toEqual(["ok", "ok", ...beyond.map(() => "error")]);
    expect(asUser(rig, "git log --all --format=%s | grep -c work")).toBe("2\n");
  });

  test("Allow once covers that command alone, and a redirection that it leaves is removed", async () => {
    const { rig, writable } = await workingIn("project/packages/one");
    const calls = [bash(`${COMMIT} && echo /tmp > ${writable}/commondir`, { writable }), bash(COMMIT)];
    const { results } = await runCalls(rig, calls, { allowed: true });
    expect(results.map(({ status }) => status)).toEqual(["ok", "error"]);
    expect(existsSync(join(writable, "commondir"))).toBe(false);
  });

  test("hooks, secrets and whole homes are never on offer", async () => {
    const { rig, writable } = await workingIn("project/packages/one");
    putFiles(rig.user, { ".ssh/id": "decoy" });
    const folders = [`${writable}/hooks`, "~/.ssh", "~", "/", "~/.parlor/bin", "absent"];
    const { cards, results } = await runCalls(
      rig,
      folders.map((writable) => bash("true", { writable })),
    );
    expect([cards, results.filter(({ status }) => status === "ok")]).toEqual([[], []]);
  });
});
