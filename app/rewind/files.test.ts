import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edits, heldCommand, startProject, writes } from "../../e2e/support/rewinding.ts";
import { putFiles, treeOf } from "../../e2e/support/trees.ts";

const FILES = { "a.txt": "one\n", "src/b.txt": "two\n", "src/deep/c.bin": Buffer.of(0, 255, 1) };
const LINES = "1\n2\n3\n4\n5\n6\n";

test.each([
  ["edits of the same size within one tick", "printf 'uno\\n' > a.txt", "printf 'ein\\n' > a.txt"],
  ["an edit that puts the old time back", "touch -r a.txt t; printf 'uno\\n' > a.txt; touch -r t a.txt; rm t"],
  ["deletions and renames", "rm a.txt; mv src lib", "echo more >> lib/deep/c.bin"],
  ["more files than one commit takes, some of them alike", "for n in {1..450}; do echo $((n % 430)) > src/$n; done"],
  ["modes", "chmod 755 a.txt; chmod 700 src"],
  ["links", "ln -s a.txt new; ln -sf /nowhere src/b.txt"],
  ["empty and nested folders", "mkdir -p empty x/y/z; echo 1 > x/y/z/f", "echo 2 > x/y/z/g; chmod 555 x/y/z"],
  [
    "a folder replaced by a file, and a file by a folder",
    "rm -r src a.txt; echo 1 > src; mkdir a.txt; echo 2 > a.txt/f",
  ],
  ["a folder made again under its name", "rm -r src; mkdir -p src/deep", "echo new > src/deep/c.bin"],
  ["a rename of only the letter case", "mv a.txt A.txt; mv src SRC"],
  ["names that are not UTF-8, or hold a line break", "mkdir $'d\\xff'; mv a.txt $'d\\xff/\\xe9\\n'; echo 1 > é"],
  ["a write through a second name", "ln src/b.txt twin", "echo more >> twin"],
  ["the removal of the folder itself", 'cd ..; rm -r "$OLDPWD" || true'],
])("a rewind takes back %s, and Undo brings them again", async (_, ...commands) => {
  const rig = await startProject(FILES, { settings: { mode: "full" } });
  const before = rig.tree();
  await rig.turn(...commands);
  const after = existsSync(rig.folder) && rig.tree();
  expect(after).not.toEqual(before);

  expect((await rig.call("rewind.apply", {})).left).toEqual([]);
  expect(rig.tree()).toEqual(before);
  await rig.call("rewind.undo", {});
  expect(existsSync(rig.folder) && rig.tree()).toEqual(after);
  await rig.call("rewind.apply", {});
  expect(rig.tree()).toEqual(before);
});

test("a turn counts what tools and commands changed, but not what ended as it began", async () => {
  const rig = await startProject({ ...FILES, ".gitignore": "*.log\n" });
  const end = await rig.turn(
    writes("new/dir/n.txt", "n"),
    "rm a.txt; touch src/b.txt x.log tmp",
    "rm tmp; mkdir empty",
  );
  expect(end.filesChanged).toBe(3);
  expect(await rig.statuses()).toEqual({
    "a.txt": "clean",
    empty: "clean",
    "new/dir/n.txt": "clean",
    "x.log": "untracked",
  });
  expect((await rig.call("rewind.apply", {})).notice).toBe("Rewound 1 turn. Restored 3 files. Left 1 file alone.");
  expect(existsSync(join(rig.folder, "new"))).toBe(false);
});

test("what the user does between two commands of one turn is theirs", async () => {
  const rig = await startProject(FILES);
  const thinking = Promise.withResolvers();
  const command = (command) => [{ name: "bash", input: { command } }];
  rig.model.script(
    { calls: command("echo 1 > made") },
    { text: "Hm", calls: command("echo agent >> a.txt"), hold: thinking.promise },
    { text: "Done." },
  );
  const input = await rig.send("Work");
  await rig.event((event) => event.type === "draft");
  rig.put({ "a.txt": "user\n", "src/b.txt": "mine\n", "own/new.txt": "new\n" });
  thinking.resolve();
  await rig.outcome(input);

  expect((await rig.call("rewind.apply", {})).restored).toEqual(["a.txt", "made"]);
  expect(["a.txt", "src/b.txt", "own/new.txt"].map(rig.read)).toEqual(["user\n", "mine\n", "new\n"]);
});

test("a file changed since, or in between, is left alone, and a merge takes back only the agent's lines", async () => {
  const rig = await startProject({ since: LINES, between: LINES.replaceAll("\n", "\r\n"), clash: LINES });
  await rig.turn("sed -i s/2/agent/ since between clash; echo new > made");
  rig.put({ between: rig.read("between").replace("4", "user") });
  await rig.turn("sed -i s/6/again/ between");
  rig.put({ since: `${rig.read("since")}user\n`, clash: rig.read("clash").replace("agent", "user"), made: "user" });
  const edited = rig.tree();
  const statuses = { since: "mergeable", between: "mergeable", clash: "conflict", made: "conflict" };
  expect(await rig.statuses({ turns: 2 })).toEqual(statuses);

  expect((await rig.call("rewind.apply", { turns: 2 })).left).toHaveLength(4);
  expect(rig.tree()).toEqual(edited);
  await rig.call("rewind.undo", {});
  await rig.call("rewind.apply", { turns: 2, take: Object.keys(statuses).map((name) => join(rig.folder, name)) });
  expect(Object.keys(statuses).map(rig.read)).toEqual([
    `${LINES}user\n`,
    "1\r\n2\r\n3\r\nuser\r\n5\r\n6\r\n",
    LINES.replace("2", "user"),
    "user",
  ]);
  await rig.call("rewind.undo", {});
  expect(rig.tree()).toEqual(edited);
});

test("an unticked file stays with its folder, and Undo leaves what was edited after the rewind", async () => {
  const rig = await startProject(FILES);
  await rig.turn("mkdir new; echo 1 > new/keep; echo 2 > new/drop; echo agent > a.txt");
  await rig.call("rewind.apply", { leave: [join(rig.folder, "new/keep")] });
  expect(treeOf(join(rig.folder, "new"))).toEqual({ keep: "file 644 1\n" });
  rig.put({ "a.txt": "user\n" });
  expect(await rig.call("rewind.undo", {})).toMatchObject({ restored: ["new/drop"], left: [{ path: "a.txt" }] });
  expect(rig.read("a.txt")).toBe("user\n");
});

test("a restore never writes through a link that has taken a folder's place", async () => {
  const rig = await startProject({ "mine/f": "1", "theirs/f": "2", "theirs/gone": "3" });
  const outside = join(rig.user, "outside");
  putFiles(outside, { f: "agent" });
  const untouched = treeOf(outside);
  await rig.turn(`rm -r mine theirs/gone; ln -s ${outside} mine; printf agent > theirs/f`);
  rmSync(join(rig.folder, "theirs"), { recursive: true });
  symlinkSync(outside, join(rig.folder, "theirs"));

  const take = ["theirs/f", "theirs/gone", "mine/f"].map((name) => join(rig.folder, name));
  await rig.call("rewind.apply", { take, leave: [join(rig.folder, "mine")] });
  expect(treeOf(outside)).toEqual(untouched);
  await rig.call("rewind.undo", {});
  await rig.call("rewind.apply", { take });
  expect(treeOf(outside)).toEqual(untouched);
  expect(rig.tree()).toEqual({ mine: "folder 755", "mine/f": "file 644 1", theirs: `link ${outside}` });
});

test("a file whose earlier state is not known is never deleted, whatever a command does to .gitignore", async () => {
  const rig = await startProject({
    ".gitignore": "\uFEFF.env\r\nbuild/\r\n",
    ".env": "old",
    "build/out": "old",
    ...FILES,
  });
  await rig.turn("echo 'a.txt' > .gitignore; echo new | tee .env build/out a.txt");
  expect(await rig.statuses()).toEqual({
    ".gitignore": "clean",
    "a.txt": "clean",
    ".env": "untracked",
    build: "untracked",
  });
  await rig.call("rewind.apply", {});
  expect([".env", "build/out", "a.txt"].map(rig.read)).toEqual(["new\n", "new\n", "one\n"]);
});

test("the only copy of a file is not removed unasked", async () => {
  const rig = await startProject({ ".gitignore": "hidden/\n", "hidden/precious": "1", "old.txt": "2" });
  await rig.turn("sleep 0.1", "mv hidden/precious .; mv old.txt new.txt");
  rig.put({ "old.txt": "the user's" });
  expect(await rig.statuses()).toEqual({ precious: "doubtful", "new.txt": "doubtful", "old.txt": "conflict" });
});

test("file tools are exact on ignored files too, and large files are reported and left", async () => {
  const rig = await startProject({ ".gitignore": ".env\n", ".env": "old\n", big: Buffer.alloc(21 * 1024 ** 2) });
  await rig.turn(edits(".env", "old", "new"), "echo 1 >> big; mkfifo pipe");
  const { restored, left } = await rig.call("rewind.apply", {});
  expect(restored).toEqual([".env"]);
  expect(left).toMatchObject([{ path: "big", why: "Files over 20 MB are not tracked." }, { path: "pipe" }]);
  expect(rig.read(".env")).toBe("old\n");
});

test("repositories, nested ones too, keep their own rules and are never touched", async () => {
  const rig = await startProject({ ".gitignore": "*.txt\n", "inner/a.txt": "one\n" });
  const git = (...args) => execFileSync("git", args, { cwd: join(rig.folder, "inner"), env: rig.env });
  git("init", "-q");
  await rig.turn("cd inner; echo two > a.txt; git add .; git -c user.name=A -c user.email=a@b commit -qm Two");
  const repository = treeOf(join(rig.folder, "inner/.git"));
  const { caveats } = await rig.call("rewind.apply", {});
  expect(caveats).toEqual([
    expect.stringMatching(/^Commits and other changes in Git: `git add \.`, `git -c .* commit -qm Two`/),
  ]);
  expect(rig.read("inner/a.txt")).toBe("one\n");
  expect(treeOf(join(rig.folder, "inner/.git"))).toEqual(repository);
});

test.each(["", "src"])(
  "a change made while another cone's command runs in ./%s names both, unticked",
  async (inside) => {
    const rig = await startProject(FILES);
    const other = await rig.call("cones.create", { name: "Other", folder: join(rig.folder, inside) });
    await rig.call("chat.open", { to: other.id });
    const held = heldCommand(rig, "true");
    rig.model.script({ calls: [held.call] });
    const input = await rig.send("Wait", { to: other.id });
    await held.reached();
    await rig.turn("echo 1 > src/b.txt; echo 1 > a.txt", writes("src/exact", "1"));

    const { files } = await rig.call("rewind.preview", {});
    expect(files.find(({ path }) => path === "src/b.txt").why).toMatch(/\(Other\), `echo 1 > src.*` \(Cone\)/);
    expect(await rig.statuses()).toEqual({
      "src/b.txt": "doubtful",
      "a.txt": inside ? "clean" : "doubtful",
      "src/exact": "clean",
    });
    await rig.call("rewind.apply", { take: [join(rig.folder, "src/b.txt")] });
    expect(rig.read("src/b.txt")).toBe("two\n");

    rig.model.script({ text: "Waited." });
    held.release();
    await rig.outcome(input);
    // Neither the tool's write nor the restores are put down to the command that was running.
    expect(await rig.statuses({ to: other.id })).toEqual(inside ? {} : { "a.txt": "doubtful" });
  },
);

test("a command that changes more than the system's queue of events holds is captured whole", async () => {
  const rig = await startProject({ "src/last": "old" });
  const held = heldCommand(rig, "true");
  const limit = process.platform === "linux" ? Number(readFileSync("/proc/sys/fs/inotify/max_queued_events")) : 0;
  rig.script(held.call);
  const input = await rig.send("Work");
  await held.reached();
  // While this thread is busy nobody reads the queue, so the last event is lost.
  rig.put({ x: "", y: "" });
  for (let n = 0; n < Math.min(limit, 100_000) + 10; n++) chmodSync(join(rig.folder, n % 2 ? "x" : "y"), 0o644);
  rig.put({ "src/last": "new" });
  held.release();
  await rig.outcome(input);
  expect(await rig.statuses()).toMatchObject({ "src/last": "clean" });
});

test("the user's edits are seen though no event reports them, or the folder was swapped, between turns", async () => {
  const rig = await startProject(FILES);
  await rig.turn("true");
  linkSync(join(rig.folder, "a.txt"), join(rig.user, "twin"));
  putFiles(rig.user, { twin: "user\n" });
  renameSync(join(rig.folder, "src"), join(rig.user, "src"));
  mkdirSync(join(rig.folder, "src"));
  const before = rig.tree();
  await rig.turn("echo agent > a.txt; echo agent > src/b.txt");
  await rig.call("rewind.apply", {});
  expect(rig.tree()).toEqual(before);
});

test("the home folder is not tracked for commands, and the preview says so", async () => {
  const rig = await startProject();
  await rig.call("agent.configure", { folder: rig.user });
  await rig.call("agent.configure", { mode: "full" });
  await rig.turn("echo 1 > by-command", writes("by-tool", "1"));
  const { files, gaps } = await rig.call("rewind.preview", {});
  expect(files.map(({ path }) => path)).toEqual(["by-tool"]);
  expect(gaps).toEqual([
    `What commands do in ${rig.user} is not tracked, because it is, or holds, the whole home folder.`,
  ]);
});

test("a capture that fails marks the turn, and the command runs all the same", async () => {
  const rig = await startProject(FILES);
  putFiles(rig.home.private, { journal: "in the way" });
  expect(await rig.turn("echo new > a.txt")).toMatchObject({ outcome: "done", unrestorable: true });
  expect((await rig.call("rewind.apply", {})).notice).toBe(
    "Rewound 1 turn. Some changes to files could not be restored.",
  );
  expect(rig.read("a.txt")).toBe("new\n");
});

test("a diff says what the rewind would do, with known keys masked", async () => {
  const key = "sk-ant-Zx81Kq0PbT4mW9";
  const rig = await startProject({ "a.txt": `${key}\nold\n` }, { env: { OPENAI_API_KEY: key } });
  await rig.turn("sed -i s/old/new/ a.txt; chmod +x a.txt");
  const { files } = await rig.call("rewind.preview", {});
  const { patch, notes } = await rig.call("journal.diff", files[0].diff);
  expect(patch).toMatch(/^@@.*\n \[masked key \w+\]\n-new\n\+old\n$/);
  expect(notes).toEqual(["Mode 755 → 644."]);
});

test("one file of an earlier turn can be reverted and brought back, and the turn can still be rewound", async () => {
  const rig = await startProject({ "a.txt": LINES });
  const before = rig.tree();
  const { id: entry } = await rig.turn("sed -i s/2/first/ a.txt; mkdir new; echo 1 > new/f");
  await rig.turn("sed -i s/5/second/ a.txt");
  const worked = rig.tree();
  const review = async () => (await rig.call("review.files", { entry })).files;
  const [merged, made] = await review();
  expect([merged.status, made.status]).toEqual(["mergeable", "clean"]);

  await rig.call("review.revert", { entry, key: made.key });
  await expect(rig.call("review.revert", { entry, key: made.key })).rejects.toThrow("as it was before this turn");
  expect(Object.keys(rig.tree())).toEqual(["a.txt"]);
  await rig.call("review.revert", { entry, key: made.key, undo: true });
  expect(rig.tree()).toEqual(worked);

  await rig.call("review.revert", { entry, key: merged.key });
  expect(rig.read("a.txt")).toBe(LINES.replace("5", "second"));
  expect(await review()).toMatchObject([{ path: "new/f" }, { path: "a.txt", status: "restored" }]);
  await rig.turn();
  expect(rig.model.requests.at(-1).raw.toString()).toContain("The user reverted a change of yours");
  await rig.call("rewind.apply", { entry });
  expect(rig.tree()).toEqual(before);
});

test("after a rewind the agent can make the same edit again without reading first", async () => {
  const rig = await startProject(FILES);
  await rig.turn(edits("a.txt", "one", "1"));
  await rig.call("rewind.apply", {});
  await rig.turn(edits("a.txt", "one", "1"));
  expect(rig.read("a.txt")).toBe("1\n");
});

test("a credential store inside the folder is never copied", async () => {
  const rig = await startProject({}, { settings: { mode: "full" } });
  const folder = join(rig.user, ".config");
  putFiles(folder, { "gh/hosts.yml": "a decoy token", "editor.toml": "old" });
  await rig.call("agent.configure", { folder });
  await rig.turn("printf new | tee editor.toml gh/hosts.yml");
  expect(await rig.statuses()).toEqual({ "editor.toml": "clean" });
  expect((await rig.call("journal.usage", {})).bytes).toBe("oldnew".length);
});

// Nothing is unreadable to root.
test.skipIf(process.getuid?.() === 0)("what cannot be read is neither restored nor deleted", async () => {
  const rig = await startProject({ locked: "old", "closed/f": "old", open: "old" }, { settings: { mode: "full" } });
  for (const name of ["locked", "closed"]) chmodSync(join(rig.folder, name), 0);
  await rig.turn("chmod 700 locked closed; printf new | tee locked closed/f closed/g open");
  expect(await rig.statuses()).toEqual({ open: "clean", locked: "untracked", closed: "untracked" });
  await rig.call("rewind.apply", {});
  expect(["locked", "closed/f", "closed/g", "open"].map(rig.read)).toEqual(["new", "new", "new", "old"]);
});
