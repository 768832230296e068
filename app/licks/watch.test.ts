import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { configure, loggedEvents, nextLick, runEnds } from "../../e2e/support/licks.ts";

async function watching(more = {}, options = {}) {
  const rig = await startRig(options);
  const write = (file, text = "text") => {
    mkdirSync(dirname(join(rig.folder, file)), { recursive: true });
    appendFileSync(join(rig.folder, file), text);
  };
  write("old.md");
  await configure(rig, "watches/notes.json", { path: "~/project", debounce: 100, message: "Tidy", ...more });
  /** The next lines, in however many licks they come. */
  async function lines(count = 1) {
    const seen = [];
    while (seen.length < count) seen.push(...(await nextLick(rig)).body.replaceAll(`${rig.folder}/`, "").split("\n"));
    return seen.sort();
  }
  return { rig, write, lines };
}

test("changes arrive as lines, without what the glob, .git and node_modules leave out", async () => {
  const { rig, write, lines } = await watching({ glob: "**/*.md" });
  for (const file of [".git/a.md", "sub/node_modules/b.md", "c.txt", "sub/.new.md"]) write(file);
  rmSync(join(rig.folder, "old.md"));
  expect(await lines(2)).toEqual(["changed sub/.new.md", "gone old.md"]);
});

test("what Finder and Explorer leave in a folder is no change", async () => {
  const { write, lines } = await watching();
  for (const file of [".DS_Store", "Thumbs.db", "desktop.ini", "invoice.txt"]) write(file);
  expect(await lines()).toEqual(["changed invoice.txt"]);
});

test("without removals, a file that is moved away wakes nobody, and is new when it comes back", async () => {
  const { rig, write, lines } = await watching({ removals: false });
  renameSync(join(rig.folder, "old.md"), join(rig.user, "filed.md"));
  write("new.md");
  expect(await lines()).toEqual(["changed new.md"]);
  renameSync(join(rig.user, "filed.md"), join(rig.folder, "old.md"));
  expect(await lines()).toEqual(["changed old.md"]);
});

test("folders that arrive whole are followed to their depths, and their files go with them", async () => {
  const { rig, write, lines } = await watching();
  write("../outside/a/b/c.md");
  renameSync(join(rig.user, "outside"), join(rig.folder, "moved"));
  expect(await lines()).toEqual(["changed moved/a/b/c.md"]);
  write("moved/a/b/c.md");
  expect(await lines()).toEqual(["changed moved/a/b/c.md"]);
  renameSync(join(rig.folder, "moved"), join(rig.user, "outside"));
  expect(await lines()).toEqual(["gone moved/a/b/c.md"]);
});

test("a folder that is missing, or removed and made again, is picked up", async () => {
  const { rig, write, lines } = await watching({ path: "in/box" });
  write("in/box/a");
  expect(await lines()).toEqual(["changed in/box/a"]);
  rmSync(join(rig.folder, "in"), { recursive: true });
  write("in/box/b");
  expect(await lines(2)).toEqual(["changed in/box/b", "gone in/box/a"]);
  write("in/box/c");
  expect(await lines()).toEqual(["changed in/box/c"]);
});

test("a single file can be watched, also as editors replace it", async () => {
  const { rig, write, lines } = await watching({ path: "old.md" });
  write("draft");
  renameSync(join(rig.folder, "draft"), join(rig.folder, "old.md"));
  expect(await lines()).toEqual(["changed old.md"]);
  write("old.md");
  expect(await lines()).toEqual(["changed old.md"]);
});

test("changes made while closed, or around a crash, are delivered once", async () => {
  const { rig, write } = await watching();
  await rig.restart(() => write("closed"));
  await rig.call("licks.list", {});
  await rig.ask("And?");
  const restarted = rig.crashAtCommit(1);
  write("committed");
  await restarted;
  write("uncommitted");
  await rig.crash();
  await rig.call("licks.list", {});
  await rig.ask("And?");
  const bodies = (await rig.entries()).flatMap(({ lick }) =>
    lick?.channel === "fswatch" ? lick.body.split("\n") : [],
  );
  expect(bodies).toEqual(["closed", "committed", "uncommitted"].map((file) => `changed ${join(rig.folder, file)}`));
});

test("the agent's own write does not wake it, while the user's edits and its commands' changes do", async () => {
  const { rig, write, lines } = await watching();
  const own = (path) => ({ name: "write", input: { path, content: "own" } });
  rig.model.script(() => {
    write("old.md", "the user's");
    return { calls: [own("own.md"), own("old.md"), own("later.md")] };
  });
  await rig.ask("Write");
  expect(await lines()).toEqual(["changed old.md"]);
  write("later.md", "the user's");
  expect(await lines()).toEqual(["changed later.md"]);
  await rig.ask("Wait");
  rig.model.script({ calls: [bash("touch shell.md")] });
  await rig.ask("Run");
  expect(await lines()).toEqual(["changed shell.md"]);
});

test("a watch that only feeds itself is paused after five runs, with a warning", async () => {
  const respond = ({ messages }) => {
    const { role, text } = messages.at(-1);
    return role === "user" && !text.includes("paused") ? { calls: [bash("echo more >> log")] } : { text: "Done." };
  };
  const { rig, write } = await watching({ debounce: 200 }, { respond });
  write("start");
  while (!(await nextLick(rig)).severity);
  expect((await rig.call("licks.list", {})).watches[0].paused).toBe("loop");
  const severities = (await loggedEvents(rig)).map(({ severity }) => severity);
  expect(severities.length).toBeGreaterThan(5);
  expect(severities.filter(Boolean)).toEqual(["warn"]);
});

test("thousands of changes at once are a handful of licks whose counts add up", async () => {
  const { rig } = await watching();
  for (let n = 0; n < 3000; n++) writeFileSync(join(rig.folder, `f${n}`), "");
  const licks = [];
  while (licks.reduce((sum, { count }) => sum + count, 0) < 3000) licks.push(await nextLick(rig));
  await runEnds(rig);
  expect(licks.length).toBeLessThan(5);
  expect(licks.reduce((sum, { count }) => sum + count, 0)).toBe(3000);
  expect(licks.map(({ body }) => body).join()).toMatch(/… and \d+ more/);
});
