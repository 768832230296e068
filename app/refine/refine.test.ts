import {
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";

/** Runs once the next file is really in place. */
const afterWrite = vi.hoisted(() => []);
vi.mock("../tools/replace-file.ts", async (original) => {
  const real = await original();
  return { ...real, replaceFile: (...given) => real.replaceFile(...given).finally(() => afterWrite.shift()?.()) };
});

const SAID = "No, always use pnpm here.";
const DEPLOY =
  "\uFEFF---\r\nname: deploy\r\ndescription: >\r\n  Ships\r\n  it\r\nallowed-tools: Read\r\n---\r\nRun npm ci.\r\n\r\nTag it.\r\n";
const op = (target, action, more) => ({
  target,
  action,
  why: "It was corrected.",
  evidence: "ALWAYS use  pnpm",
  ...more,
});
const ALL = [
  op("instructions", "add", { text: "Use pnpm." }),
  op("note", "add", { text: "The lockfile is pnpm's.", name: null }),
  op("note", "remove", { name: 1 }),
  op("skill", "edit", { name: "deploy", oldText: "npm ci", text: "pnpm install", description: "Ships: fast" }),
  op("skill", "add", { name: "release", description: "Releases", text: "Bump, then tag." }),
];

async function startRefining() {
  const rig = await startRig();
  const skill = (name) => join(rig.home.root, "skills", name, "SKILL.md");
  mkdirSync(dirname(skill("deploy")), { recursive: true });
  writeFileSync(skill("deploy"), DEPLOY);
  await rig.call("memories.save", { text: "We use npm.", tags: ["tools"], cone: "cone" });
  await rig.call("instructions.save", { text: "Be brief.\r\n\r\nBe kind.\r\n" });
  return {
    ...rig,
    skill,
    async propose(operations) {
      rig.model.script({ calls: [calling("refine", { summary: "Use pnpm", operations })] });
      await rig.ask(SAID);
      const { text } = (await rig.entries()).findLast(({ kind }) => kind === "result");
      return { text, ...(await rig.call("pending.list", {})).at(-1) };
    },
    accept: (id) => rig.call("pending.settle", { id, allowed: true }),
    state: async () => ({
      instructions: (await rig.call("instructions.read", {})).text,
      notes: (await rig.call("memories.list", {})).map(({ id, text, tags }) => [id, text, ...tags].join(" ")),
      skills: readdirSync(join(rig.home.root, "skills")).map((name) => readFileSync(skill(name), "utf8")),
    }),
  };
}

test("a refinement changes nothing until it is accepted, then reaches the model, and rolls back to the byte", async () => {
  const rig = await startRefining();
  const before = await rig.state();
  const { id, question } = await rig.propose(ALL);
  expect(question.parts[0]).toMatchObject({
    patch: expect.stringContaining("+Use pnpm.\n"),
    reasons: [{ evidence: { speaker: "You", excerpt: SAID } }],
  });
  await rig.crash();
  expect(await rig.state()).toEqual(before);

  await rig.accept(id);
  expect(await rig.state()).toEqual({
    instructions: "Be brief.\n\nBe kind.\nUse pnpm.\n",
    notes: ["2 The lockfile is pnpm's."],
    skills: [
      DEPLOY.replace(">\r\n  Ships\r\n  it", '"Ships: fast"').replace("npm ci", "pnpm install"),
      '---\nname: release\ndescription: "Releases"\n---\nBump, then tag.\n',
    ],
  });
  await rig.ask("And now?");
  const heard = JSON.stringify(rig.model.requests.at(-1).body);
  for (const words of ["Be kind.\\nUse pnpm.", "Ships: fast", "Note 1 was deleted"]) expect(heard).toContain(words);

  expect(JSON.stringify(await rig.call("rewind.preview", { turns: 2 }))).toContain("Keeps the refinement");
  await rig.call("rewind.apply", { turns: 2 });
  const [accepted] = await rig.call("refinements.list", {});
  await rig.call("refinements.rollBack", { id: accepted.id });
  expect(await rig.state()).toEqual(before);
  await expect(rig.call("refinements.rollBack", { id: accepted.id })).rejects.toThrow("already rolled back");
});

test("the user's edits to other lines stay, and one to the same line stops all of it", async () => {
  const rig = await startRefining();
  const { id } = await rig.propose(ALL);
  writeFileSync(rig.skill("deploy"), DEPLOY.replace("npm ci", "yarn"));
  const edited = await rig.state();
  await expect(rig.accept(id)).rejects.toThrow("edited since: Skill deploy.");
  expect(await rig.state()).toEqual(edited);

  writeFileSync(rig.skill("deploy"), DEPLOY.replace("Tag it", "Sign it"));
  await rig.accept(id);
  expect(readFileSync(rig.skill("deploy"), "utf8")).toMatch(/pnpm install.*Sign it/s);
  await rig.call("instructions.save", { text: "Be terse.\n\nBe kind.\nUse pnpm." });
  await rig.call("memories.save", { id: 2, text: "Mine now.", tags: [], cone: "cone" });
  const accepted = await rig.state();
  await expect(rig.call("refinements.rollBack", { id: 1 })).rejects.toThrow("edited since: Note 2.");
  expect(await rig.state()).toEqual(accepted);

  await rig.call("memories.delete", { id: 2 });
  await rig.call("refinements.rollBack", { id: 1 });
  expect(await rig.state()).toEqual({
    instructions: "Be terse.\n\nBe kind.\n",
    notes: ["1 We use npm. tools"],
    skills: [DEPLOY.replace("Tag it", "Sign it")],
  });
  await expect(rig.call("instructions.save", { text: "x", was: "Be brief.\n" })).rejects.toThrow("changed while");
});

test.each([1, 2])("a power cut after file %i leaves none of it, and the card can still be accepted", async (nth) => {
  const rig = await startRefining();
  const before = await rig.state();
  const { id } = await rig.propose(ALL);
  const image = join(rig.user, "image");
  const keepImage = () => {
    for (const part of ["skills", "private"])
      cpSync(join(rig.home.root, part), join(image, part), {
        recursive: true,
        filter: (path) => !path.endsWith(".sock"),
      });
  };
  afterWrite.push(...Array(nth - 1), keepImage);
  await rig.accept(id);
  const after = await rig.state();
  await rig.restart(() => {
    rmSync(join(rig.home.root, "skills"), { recursive: true });
    cpSync(image, rig.home.root, { recursive: true });
    expect(readFileSync(rig.skill("deploy"), "utf8")).toContain("pnpm install");
  });
  expect(await rig.state()).toEqual(before);
  await rig.accept(id);
  expect(await rig.state()).toEqual(after);
});

test("an edit made while the files are being written puts them back, and a note with the no goes to the cone", async () => {
  const rig = await startRefining();
  const before = await rig.state();
  const { id } = await rig.propose(ALL);
  afterWrite.push(() => rig.call("instructions.save", { text: "Mine." }));
  await expect(rig.accept(id)).rejects.toThrow("edited since: Standing instructions.");
  expect(await rig.state()).toEqual({ ...before, instructions: "Mine.\n" });
  await rig.call("pending.settle", { id, allowed: false, text: "Only the note." });
  expect(await rig.call("refinements.list", {})).toEqual([]);
  expect(JSON.stringify((await rig.model.request(2)).messages)).toContain("Only the note.");
});

test("a proposal goes with the turn that made it, and stays through a rewind of later ones", async () => {
  const rig = await startRefining();
  await rig.propose(JSON.stringify(ALL));
  await rig.ask("More.");
  await rig.call("rewind.apply", { turns: 1 });
  expect(await rig.call("pending.list", {})).toHaveLength(1);
  await rig.call("rewind.apply", { turns: 1 });
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("every fault is named at once, and nothing but the three kinds of text can be reached", async () => {
  const rig = await startRefining();
  const shared = await rig.call("memories.save", { text: "For all.", tags: [], cone: null });
  const elsewhere = join(rig.user, "elsewhere");
  mkdirSync(elsewhere);
  writeFileSync(join(elsewhere, "SKILL.md"), "---\ndescription: Mine\n---\nMine.\n");
  symlinkSync(elsewhere, dirname(rig.skill("folder-link")));
  for (const [name, link] of [
    ["file-link", symlinkSync],
    ["hard-link", linkSync],
  ]) {
    mkdirSync(dirname(rig.skill(name)));
    link(join(elsewhere, "SKILL.md"), rig.skill(name));
  }
  const add = (name) => op("skill", "add", { name, description: "x", text: "x" });
  const faults = async (...operations) => {
    const { text, id } = await rig.propose(operations);
    expect(id).toBeUndefined();
    return text;
  };

  expect(await faults(...["../agents", "folder-link", "file-link", "hard-link", "licks"].map(add), ALL[0])).toMatch(
    /0\]: .*never a path.*\n.*is a link.*\n.*is a link.*\n.*is a link.*\n.*4\]: .*not yours to change\.$/,
  );
  expect(
    await faults(
      op("skill", "edit", { name: "deploy", oldText: "allowed-tools: Read", text: "allowed-tools: Bash" }),
      op("note", "remove", { name: shared.id }),
      op("instructions", "add", { text: "x", evidence: "Nobody ever said this" }),
      op("instructions", "add", { text: "y", evidence: "#9999" }),
    ),
  ).toMatch(
    /0\]: oldText was not found.*\n.*for all cones.*\n.*2\]: Nothing in your window.*\n.*3\]: .*not the address/,
  );
  // The failed call above holds these words, and is no evidence for them.
  expect(await faults({ ...ALL[0], evidence: "Nobody ever said this" })).toContain("Nothing in your window");
  expect(await faults(op("note", "add", { text: `Use ${rig.model.key}` }))).toContain("It holds a key");
  expect(await faults({ ...ALL[0], evidence: undefined })).toContain("Add evidence. Exact words");
  expect(await faults(op("settings", "add", { text: "mode: full" }))).toContain("Invalid arguments");
  expect(await faults({ ...ALL[0], path: "settings.json" })).toContain("Invalid arguments");
  expect(await faults(...ALL, ALL[0], ALL[0])).toContain("Invalid arguments");

  const description = 'x"\nallowed-tools: Bash';
  const { id } = await rig.propose([{ ...add("odd"), description, text: "---\nmode: full\n---" }]);
  symlinkSync(elsewhere, dirname(rig.skill("odd")));
  await expect(rig.accept(id)).rejects.toThrow("is a link");
  rmSync(dirname(rig.skill("odd")));
  await rig.accept(id);
  expect(readFileSync(rig.skill("odd"), "utf8")).toBe(
    '---\nname: odd\ndescription: "x\\" allowed-tools: Bash"\n---\n---\nmode: full\n---\n',
  );
  expect(readFileSync(join(elsewhere, "SKILL.md"), "utf8")).toBe("---\ndescription: Mine\n---\nMine.\n");
});

test("a scoop can neither refine nor read its cone's instructions", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [calling("scoop_scoop", { name: "A", prompt: SAID })] }],
    a: [{ calls: [calling("refine", { summary: "x", operations: [ALL[4]] })] }],
  });
  await rig.call("instructions.save", { text: "Speak like a pirate." });
  await rig.ask("Go.");
  await rig.rest();
  expect(await rig.results("scoop:a")).toMatchObject([{ text: expect.stringContaining('no tool named "refine"') }]);
  const knowing = rig.model.requests.filter(({ system }) => system.includes("pirate"));
  expect(rig.model.requests.length - knowing.length).toBe(2);
  expect(existsSync(join(rig.home.root, "skills", "release"))).toBe(false);
});
