import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { locateHome } from "../home.ts";
import { settingsSchema } from "../settings/schema.ts";
import { describeRoles } from "./prompt.ts";
import { openRoles } from "./roles.ts";
import { offersTool } from "./tools.ts";

const STANDARD = ["scout", "worker", "reviewer", "oracle", "delegate"];
const role = (fields, body = "Do it.") => `---\n${fields}\n---\n${body}\n`;

function setUp(files = {}, agentOverrides = {}) {
  const user = mkdtempSync(join(tmpdir(), "parlor-roles-"));
  onTestFinished(() => rmSync(user, { recursive: true }));
  const folder = join(user, "project");
  const trusted = new Set([folder]);
  const current = () => settingsSchema.parse({ subagents: { agentOverrides } });
  const roles = openRoles({
    home: locateHome({ HOME: user }),
    settings: { current },
    isTrusted: (path) => trusted.has(path),
  });
  function write(path, text) {
    mkdirSync(dirname(join(user, path)), { recursive: true });
    writeFileSync(join(user, path), text);
  }
  for (const [path, text] of Object.entries(files)) write(path, text);
  return {
    user,
    write,
    distrust: () => trusted.clear(),
    list: () => roles.list(folder),
    find: (name) => roles.find(name, folder),
  };
}

const load = (text) => setUp({ ".parlor/agents/mine.md": text }).find("mine");

test("of the built-in roles only the worker writes the cone's folder, and three write nothing", async () => {
  const { roles, problems } = await setUp().list();
  expect(problems).toEqual([]);
  expect(roles.map((role) => [role.name, role.writes, offersTool(role, "edit")])).toEqual([
    ["scout", "nothing", false],
    ["worker", "cone-folder", true],
    ["reviewer", "nothing", false],
    ["oracle", "nothing", false],
    ["delegate", "own-folder", true],
  ]);
});

test("each place replaces those below it by name, and changes show at once", async () => {
  const places = [
    ".parlor/node_modules/@acme/kit/roles",
    ".pi/agent/agents",
    ".parlor/agents/team",
    "project/.pi/agents",
  ];
  const { user, write, find, distrust } = setUp({
    ".parlor/node_modules/@acme/kit/package.json": '{"pi-subagents": {"agents": ["./roles"]}}',
    ".parlor/node_modules/other/package.json": '{"pi": {"subagents": {"agents": "x"}}}',
    ".parlor/node_modules/other/x/extra.md": role("description: More"),
  });
  expect((await find("extra")).description).toBe("More");
  expect((await find("scout")).source).toBe("built-in");
  for (const place of places) {
    write(`${place}/any.md`, role("name: scout", place));
    expect(await find("scout")).toMatchObject({ prompt: place, source: join(user, place, "any.md") });
  }
  distrust();
  write(`${places[2]}/any.md`, role("name: scout", "Edited."));
  expect((await find("scout")).prompt).toBe("Edited.");
  rmSync(join(user, places[2]), { recursive: true });
  expect((await find("scout")).prompt).toBe(places[1]);
});

test("a Claude Code file loads as it is", async () => {
  const fields = `name: mine
description: Use when: tests fail, as in bug #12. Examples:
<example>
user: "It's broken"
user: "Still"
</example>
tools: Read, Grep, Glob, Bash(git diff:*), Bash(npm test *, ls), WebFetch, mcp__notes
model: sonnet[1m]
effort: max
permissionMode: bypassPermissions
color: #f00
hooks:
  PreToolUse: [{ broken`;
  expect(await load(role(fields))).toMatchObject({
    description: "Use when: tests fail, as in bug #12. Examples: <example>",
    tools: ["read", "grep", "find", "bash", "web_fetch", "mcp__notes__*"],
    allowedCommands: ["git diff", "npm test", "ls"],
    model: "sonnet",
    thinking: "xhigh",
    writes: "nothing",
    systemPromptMode: "replace",
  });
});

test("a pi file loads as it is, also with a BOM and CRLF", async () => {
  const fields = `# Mine
name: Mine
description: >
  Two
  lines
aliases: explorer, Code-Scout # short names
tools:
- read
- ls
- write
- bash
- mcp:github/search
excludeTools: bash
extensions:
model: openai/gpt-6-luna:low
systemPromptMode: Append
acceptance: {"level":"none"}`;
  const text = role(fields, "\nFirst.\n\n---\nSecond.");
  for (const saved of [text, `\ufeff\r\n${text.replaceAll("\n", "\r\n")}`])
    expect(await load(saved)).toEqual({
      name: "mine",
      description: "Two lines",
      aliases: ["explorer", "code-scout"],
      tools: ["read", "find", "write", "mcp__github__search"],
      model: "openai/gpt-6-luna",
      thinking: "low",
      systemPromptMode: "append",
      prompt: "First.\n\n---\nSecond.",
      writes: "own-folder",
      source: expect.stringMatching(/mine\.md$/),
    });
});

test.each([
  ["model: inherit", { model: undefined, tools: undefined, writes: "own-folder" }],
  ["model: local/qwen3:8b\nthinking: false", { model: "local/qwen3:8b", thinking: "off" }],
  ['tools: ["Read", "Bash(git:*)", Bash]', { tools: ["read", "bash"], allowedCommands: undefined }],
  ["tools: *", { tools: undefined }],
  ["tools:", { tools: [], writes: "nothing" }],
  [
    "disallowedTools: Write, Edit, Bash(rm:*)",
    { tools: ["read", "grep", "find", "web_fetch", "todo", "recall"], writes: "nothing" },
  ],
  ["tools: mcp__a, mcp__b\ndisallowedTools: mcp__a__delete", { tools: ["mcp__b__*"] }],
  ["writes: cone-folder", { writes: "cone-folder" }],
  ["writes: cone-folder\npermissionMode: plan", { writes: "nothing" }],
  ['description: "Fast" is its motto', { description: '"Fast" is its motto' }],
  ["description: 'It''s: quoted'", { description: "It's: quoted" }],
])("%j is understood", async (fields, expected) => {
  expect(await load(role(fields))).toMatchObject(expected);
});

test.each([
  ["Just a prompt.", ", line 1: a role is UTF-8 text that starts with its frontmatter"],
  ["---\nname: worker\nBody", ", line 1: the frontmatter is never closed"],
  [role("name: worker\nthinking: hard"), ", line 3: thinking: use one of off, minimal, low"],
  [role(`tools: ${"[".repeat(16_000)}`), ", line 2: tools holds at most 16000 characters"],
  [role("tools: [read"), ", line 2: tools is not valid YAML"],
  [role("description: Mine\ntools read"), ", line 3: write each field as key: value"],
  [role("tools: read\nTools: bash"), ", line 3: tools is given twice"],
  [role("tools: Bash(git:*"), ", line 2: tools: its brackets do not pair up"],
  [role("name: ../up"), ", line 2: name: use up to 64 letters"],
  [role("name: worker", "x".repeat(300_000)), ": it is larger than 256 KB"],
])("a broken file is reported, and the role it would replace does not stand in (%#)", async (text, cause) => {
  const { user, list, find } = setUp({ ".parlor/agents/worker.md": text });
  const problem = join(user, ".parlor/agents/worker.md") + cause;
  const { roles, problems } = await list();
  expect(problems).toEqual([expect.stringContaining(problem)]);
  expect(roles).toHaveLength(4);
  await expect(find("worker")).rejects.toThrow(problem);
});

test("notes, pipes and looping links in a roles folder are passed over; twins and stray packages are reported", async () => {
  const { user, list } = setUp({
    ".parlor/agents/README.md": "About these.",
    ".pi/agent/agents/a.md": role("name: twin"),
    ".pi/agent/agents/b.md": role("name: twin"),
    ".parlor/node_modules/stray/package.json": '{"pi-subagents": {"agents": ["../../private"]}}',
    ".parlor/node_modules/typo/package.json": '{"pi-subagents": {"agents": ["Roles"]}}',
  });
  execFileSync("mkfifo", [join(user, ".parlor/agents/pipe.md")]);
  symlinkSync(".", join(user, ".parlor/agents/loop"));
  const { roles, problems } = await list();
  expect(roles.map(({ name }) => name)).toEqual([...STANDARD, "twin"]);
  expect(problems).toEqual([
    expect.stringMatching(/b\.md: the name twin is already taken by .*a\.md/),
    expect.stringMatching(/Roles: a package names it, but it is no folder/),
    expect.stringMatching(/package\.json: \.\.\/\.\.\/private is outside the package/),
  ]);
});

test("a name beats an alias, a shared alias is refused, and an unknown name lists the roles", async () => {
  const { find } = setUp({ ".parlor/agents/mine.md": role("aliases: [scout, advisor, helper]") });
  expect((await find(" Scout ")).name).toBe("scout");
  expect((await find("helper")).name).toBe("mine");
  await expect(find("advisor")).rejects.toThrow("Use one of: oracle, mine.");
  await expect(find("chef")).rejects.toThrow(
    `There is no role named "chef". The roles are: ${STANDARD.join(", ")}, mine.`,
  );
});

test("settings change or disable a role, and more tools do not make a read-only one write", async () => {
  const { find } = setUp({}, { Scout: { model: "haiku", tools: "inherit" }, oracle: { disabled: true } });
  expect(await find("scout")).toMatchObject({ model: "haiku", thinking: "low", tools: undefined, writes: "nothing" });
  await expect(find("oracle")).rejects.toThrow("It is disabled.");
  await expect(find("advisor")).rejects.toThrow("no role named");
});

test("a cone sees sixteen roles, the standard ones among them, and is told of the rest", async () => {
  const files = Array.from({ length: 20 }, (_, n) => [
    `.parlor/agents/a${n}.md`,
    role(`description: ${"long ".repeat(500)}`),
  ]);
  const { list, find } = setUp(Object.fromEntries(files));
  const text = describeRoles((await list()).roles);
  expect(text.match(/^- /gm)).toHaveLength(16);
  expect(text).toContain("- worker (writes your folder): ");
  expect(text).toContain("shows 9 more");
  expect(text.length).toBeLessThan(4_000);
  expect((await find("a9")).name).toBe("a9");
});
