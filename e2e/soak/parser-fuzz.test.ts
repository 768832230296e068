import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readField } from "../../app/contract/form-values.ts";
import { readToken, tokensIn } from "../../app/contract/references.ts";
import { parseCommand } from "../../app/contract/slash.ts";
import { editCrontab, readCrontab } from "../../app/licks/crontab.ts";
import { readConfig, readPasted } from "../../app/mcp/config.ts";
import { parseAddress } from "../../app/memory/verbatim.ts";
import { checkCommands } from "../../app/policy/allowed-commands.ts";
import { parseGitConfig } from "../../app/policy/git-config.ts";
import { checkPlan } from "../../app/programs/check-plan.ts";
import { readRanges } from "../../app/programs/ranges.ts";
import { splitThinkTags } from "../../app/providers/chat/think-tags.ts";
import { parseRoleFile } from "../../app/roles/role-file.ts";
import { parseJsonFile } from "../../app/settings/json-file.ts";
import { settingsSchema } from "../../app/settings/schema.ts";
import { plainText } from "../../app/shell/plain-text.ts";
import { parseSkillFile } from "../../app/skills/skill-file.ts";
import { readPatch } from "../../renderer/code/patch.ts";
import { streamingBlocksOf } from "../../renderer/markdown/blocks.ts";
import { readMention } from "../../renderer/preview/mentions.ts";
import { readReports } from "../../renderer/scoops/read-reports.ts";

const CRONTAB = '# Mornings\n30 9 * * MON-FRI brief cone:"Day job" Sum up.\n@daily tidy\n';
const field = (type) => (text) => readField({ name: "x", label: "X", type, required: true }, text);

/** Each with something valid for it, from which the damage starts. */
const PARSERS = [
  ["crontab", readCrontab, CRONTAB],
  ["crontab, edited", (text) => editCrontab(text, "brief", { message: "New" }), CRONTAB],
  ["role", (text) => parseRoleFile("a.md", text), "---\nname: a\ndescription: A\ntools: read, Bash(git:*)\n---\nDo."],
  ["skill", (text) => parseSkillFile("a/SKILL.md", text), "---\nname: a\ndescription: 'A: b'\n---\n# Do\n"],
  [
    "settings",
    (text) => parseJsonFile("s", text, settingsSchema),
    '{"mode":"ask", // why\n"budgets":{"day":{"usd":1}}}',
  ],
  ["MCP servers", (text) => readPasted(text).map(([, one]) => readConfig(one)), '{"a":{"command":"x","args":["y"]}}'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's own.
  ["command", (text) => checkCommands(text, ["git", "echo"]), 'git log | { echo "${a:-$(git x)}" <<E\nb\nE\n}'],
  ["Git config", parseGitConfig, '[core]\n\tpager = "less \\"x\\"" ; note\n[alias "b"] c = !d \\\n e\n'],
  ["plan", (text) => checkPlan(text, ["log"]), '[{"op":"grep","from":"log","pattern":"a+"},{"op":"map","prompt":"P"}]'],
  ["piece numbers", readRanges, "1-5, 9"],
  ["address", parseAddress, "#12-40"],
  ["reference", (text) => Array.from(tokensIn(text), ({ token }) => readToken(token)), 'See @"my \\"file.ts" @a/b'],
  ["slash command", parseCommand, "/model anthropic/x"],
  ["date", field("date"), "2027-01-04"],
  ["number", field("number"), "-1200.5"],
  ["think tags", (text) => splitThinkTags(() => {}).push(text), "<think>Hm</think>Yes"],
  ["terminal output", (text) => plainText(() => {}).write(text), "\x1b[31mred\x1b[0m\r\x1b]0;title\x07done\n"],
  ["patch", readPatch, "@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n"],
  ["Markdown", streamingBlocksOf, "# A\n\n- b\n  ```c\n  d\n  ```\n\n| e |\n|-|\n\n$$f$$\n"],
  ["path in a reply", readMention, "src/a.ts:12:3"],
  ["reports", (body) => readReports({ channel: "scoop-wait", line: "1 of 1", body }), "[scoop a completed]\nDone.\n"],
];

const SPLINTERS = [..."\n\r\t\0\ufeff\ud800 \"'`\\#$*/:;,.-+=<>()[]{}|&!?@0a數", "---", "__proto__", "1e999", "null"];

const edit = fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom("", ...SPLINTERS), fc.constantFrom(1, 1, 1, 2, 5_000));

function damaged(sample, edits) {
  return edits.reduce((text, [place, removed, splinter, times]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + splinter.repeat(times) + text.slice(at + removed);
  }, sample);
}

test.each(PARSERS)("a damaged %s is read or refused in words, never tripped over", async (_, parse, sample) => {
  await parse(sample);
  const survives = async (edits) => {
    try {
      await parse(damaged(sample, edits));
    } catch (error) {
      expect(error.name, error.stack).toBe("Error");
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), survives), {
    seed: Number(process.env.PARLOR_SEED ?? 7),
    numRuns: Number(process.env.PARLOR_RUNS ?? 150),
  });
});
