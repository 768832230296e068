import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { runOnce } from "../../e2e/support/one-shots.ts";
import { calling, scoopOf, startScoopRig } from "../../e2e/support/scoops.ts";
import { readCrontab } from "../licks/crontab.ts";
import { FILE_SCHEMAS } from "../licks/definitions.ts";
import { parseSkillFile } from "./skill-file.ts";

const skill = (description, more = "", body = "The body.") => `---\ndescription: ${description}\n${more}---\n${body}\n`;

function put(folder, path, text) {
  const file = join(folder, path, "SKILL.md");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

test("names and descriptions reach the prompt from every place, a project's only once it is trusted", async () => {
  const rig = await startRig();
  const own = put(rig.user, ".parlor/skills/churn", skill("Ours: first"));
  put(rig.user, ".claude/skills/churn", skill("Shadowed"));
  put(rig.user, ".claude/skills/topic/freeze", skill("Nested"));
  put(rig.user, ".agents/skills/ship", skill("By hand", "disable-model-invocation: true\n"));
  put(rig.folder, ".agents/skills/taste", skill("Of the project"));
  await rig.ask("Hello");
  const { system } = rig.model.requests[0];
  expect(system).toContain(`- churn (${own}): Ours: first`);
  expect(system).toContain("Nested");
  expect(system).not.toMatch(/Shadowed|By hand|Of the project|The body/);

  await rig.call("trust.set", { folder: rig.folder, trusted: true });
  await rig.ask("Again");
  expect(rig.model.requests[1].system).toBe(system);
  expect(JSON.stringify(rig.model.requests[1].messages)).toContain("Of the project");
  const { skills } = await rig.call("skills.list", {});
  expect(skills.map(({ name }) => name).join()).toBe("churn,delegating,freeze,licks,ship,sprinkles,taste");
});

test("a broken skill is reported by file and cause, and the rest still work", async () => {
  const rig = await startRig();
  const root = join(rig.home.root, "skills");
  const bare = put(root, "bare", "No frontmatter");
  put(root, "fine", skill("Fine"));
  const huge = put(root, "huge", skill("Big", "", "x".repeat(300_000)));
  const mute = put(root, "mute", "---\nname: mute\n---\n");
  const twin = put(root, "twin", skill("Twin", "name: fine\n"));
  symlinkSync(root, join(root, "loop"));
  const { skills, problems } = await rig.call("skills.list", {});
  expect(skills).toHaveLength(4);
  expect(problems).toEqual([
    `${bare}, line 1: a skill is UTF-8 text that starts with its frontmatter, between two lines of ---.`,
    `${huge}: it is larger than 256 KB.`,
    `${mute}, line 1: description: say what the skill does, and when to use it.`,
    `${twin}: the name fine is already taken by ${join(root, "fine/SKILL.md")}.`,
  ]);
});

test("a skill expands into a message, with what was typed in place or after it", async () => {
  const rig = await startRig();
  put(
    rig.home.root,
    "skills/fix",
    `\uFEFF${skill(">\n  Folded\n  text", "argument-hint: [id] [why]\n", "Fix $ARGUMENTS.")}`.replaceAll("\n", "\r\n"),
  );
  put(rig.home.root, "skills/plain", skill("Plain"));
  put(rig.home.root, "skills/twice", skill("Twice", "", "Read $ARGUMENTS, then mend $ARGUMENTS."));
  const heard = async (text) => {
    await rig.ask(text);
    return rig.model.requests.at(-1).messages.at(-1).text;
  };
  expect(await heard("/Fix  $& 12 ")).toMatch(/skills\/fix\.\n\nFix \$& 12\.$/);
  expect(await heard("/plain now")).toMatch(/The body\.\n\nnow$/);
  expect(await heard("/none")).toBe("/none");
  expect(await heard("/twice it")).toContain("Read it, then mend it.");
  expect((await heard(`/twice ${"log ".repeat(5000)}`)).match(/log\b/g)).toHaveLength(5000);
  const { skills } = await rig.call("skills.list", {});
  expect(skills[1]).toMatchObject({ description: "Folded text", argumentHint: "[id] [why]" });
});

test("a scoop that sees nothing else reads skills, and nobody changes one from inside the fence", async () => {
  const files = [];
  const look = () => ({ calls: [...files.map((path) => calling("read", { path })), bash(`cat ${files.join(" ")}`)] });
  const start = calling("scoop_scoop", { name: "blind", prompt: "Go", visiblePaths: [] });
  const spoil = () => ({ calls: [bash(files.map((path) => `echo spoilt >> ${path}`).join("; ")), start] });
  const rig = await startScoopRig({ cone: [spoil], blind: [look] });
  files.push(put(rig.user, ".claude/skills/one", skill("One")), put(rig.folder, "linked", skill("Two")));
  symlinkSync(join(rig.folder, "linked"), join(rig.user, ".claude/skills/two"));
  await rig.ask("Go");
  await rig.rest();
  const results = await rig.results("scoop:blind");
  expect(results.map(({ text }) => text.match(/The body/g).length)).toEqual([1, 1, 2]);
  for (const path of files) expect(readFileSync(path, "utf8")).not.toContain("spoilt");
  expect(rig.model.requests.find(scoopOf).system).not.toContain("- licks");
});

test("the built-in skills can be read inside the fence, and their examples are valid", async () => {
  const rig = await startRig();
  const paths = ["delegating", "licks"].map((name) => join(rig.home.builtInSkills, name, "SKILL.md"));
  rig.model.script({ calls: [bash(`cat ${paths.join(" ")}; touch ${paths[0]}`)] });
  await rig.ask("Go");
  const { system, messages } = rig.model.requests[1];
  for (const path of paths) expect(system).toContain(path);
  expect(messages.at(-1).text).toMatch(/# Delegating.*# Licks.*Read-only file system/s);

  const { body } = await parseSkillFile(paths[1], readFileSync(paths[1], "utf8"));
  const [job, watch, webhook] = body.match(/^ {4}.*/gm);
  expect(readCrontab(job)).toMatchObject({ definitions: [{ name: "standup" }], problems: [] });
  expect(FILE_SCHEMAS.fswatch.safeParse(JSON.parse(watch)).error).toBeUndefined();
  expect(FILE_SCHEMAS.webhook.safeParse(JSON.parse(webhook)).error).toBeUndefined();
});

test("a minimal one-shot is told of no skill", async () => {
  const rig = await startRig();
  put(rig.home.root, "skills/churn", skill("Churns"));
  for (const minimal of [false, true]) {
    await runOnce(rig, `job-${minimal}`, { prompt: "Go", minimal });
    expect(rig.model.requests.at(-1).system.includes("Churns")).toBe(!minimal);
  }
});

test("hundreds of skills cost a bounded part of the prompt", async () => {
  const rig = await startRig();
  for (let index = 0; index < 300; index++) put(rig.home.root, `skills/s${index}`, skill("word ".repeat(400)));
  await rig.ask("Hello");
  expect(rig.model.requests[0].system).toContain("203 more are in");
  expect(rig.model.requests[0].system.length).toBeLessThan(24_000);
});
