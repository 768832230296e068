import { lstatSync, readFileSync, renameSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { parseJsonFile } from "./json-file.ts";
import { settingsSchema } from "./schema.ts";

const local = (rig) => `"providers": { "local": { "api": "openai-chat", "baseUrl": "${rig.model.url}/v1" } }`;
const providerIds = async (rig) => (await rig.call("host.open", {})).providers.map(({ id }) => id);

test("a file with a BOM, CRLF, comments, trailing commas and capitals is applied when saved", async () => {
  const rig = await startRig({ configured: false });
  writeFileSync(
    rig.home.settings,
    `\ufeff{\r\n  // mine\r\n\r\n  "model": "local/qwen3",\r\n  "thinking": "High",\r\n  ${local(rig)},\r\n}`,
  );
  await rig.event((event) => event.type === "providers" && event.providers.length === 1);
  expect((await rig.call("host.open", {})).problems).toEqual([]);
});

test("a half-written file keeps the last good settings, across a restart too, and is not saved over", async () => {
  const rig = await startRig();
  const broken = '{\n  "thinking": "low",\n  "providers": {';
  writeFileSync(rig.home.settings, broken);
  const { problems } = await rig.event((event) => event.type === "problems" && event.problems[0]?.includes("line 3"));
  expect(problems).toEqual(["settings.json, line 3: close brace expected. The last good settings stay in force."]);

  await rig.restart();
  expect(await providerIds(rig)).toContain("chat");
  await expect(rig.call("providers.save", { id: "x", api: "openai-chat", baseUrl: rig.model.url })).rejects.toThrow(
    "line 3",
  );
  expect(readFileSync(rig.home.settings, "utf8")).toBe(broken);

  writeFileSync(rig.home.settings, "{}");
  await rig.event((event) => event.type === "problems" && event.problems.length === 0);
  expect(await providerIds(rig)).not.toContain("chat");
});

test("a file too large to read whole is refused by its beginning", async () => {
  const rig = await startRig();
  await rig.restart(() => truncateSync(rig.home.settings, 3 * 2 ** 30));
  expect((await rig.call("host.open", {})).problems).toEqual([expect.stringContaining("it is larger than 1 MB")]);
});

test("a misspelt top-level key is named with its line, while the rest applies and can be saved to", async () => {
  const rig = await startRig();
  writeFileSync(rig.home.settings, `{\n  "mcpServers": {},\n  "budget": {},\n  "Mode": "ask",\n  ${local(rig)},\n}`);
  const { problems } = await rig.event((event) => event.type === "problems" && event.problems[0]?.includes("know"));
  expect(problems).toEqual([expect.stringMatching(/^settings.json, line 3: .* "budget" or "Mode", .*budgets/)]);
  await rig.call("providers.save", { id: "other", baseUrl: rig.model.url, api: "openai-chat", key: rig.model.key });
  await rig.restart();
  expect(await providerIds(rig)).toEqual(expect.arrayContaining(["local", "other"]));
  expect((await rig.call("host.open", {})).problems).toEqual(problems);
});

test("settings that only another version accepted do not keep Parlor from starting", async () => {
  const rig = await startRig();
  rig.parlor().core.facts.set("lastGoodSettings", '{ "thinking": "boundless" }');
  await rig.restart();
  expect(await providerIds(rig)).toContain("chat");
});

test("saving a provider keeps the user's comments, and the link that a dotfile manager made", async () => {
  const rig = await startRig({ configured: false });
  const real = join(rig.user, "dotfiles.json");
  await rig.restart(() => {
    renameSync(rig.home.settings, real);
    writeFileSync(real, '{\n  // keep me\n  "thinking": "low"\n}\n');
    symlinkSync(real, rig.home.settings);
  });
  await rig.call("providers.save", {
    id: "local",
    api: "openai-chat",
    baseUrl: `${rig.model.url}/v1`,
    key: rig.model.key,
  });
  expect(lstatSync(rig.home.settings).isSymbolicLink()).toBe(true);
  expect(readFileSync(real, "utf8")).toMatch(/keep me.*"low".*"local"/s);
});

test.each([
  ['{\n"thinking": "very"}', /line 2: thinking: .*"medium"/],
  ['{"limits": {\n\n"stalMs": 1}}', /line 3: limits: .*"stalMs"/],
  ['{"model": "opus"}', /line 1: model: write it as provider\/model/],
  ["[]", /line 1: .*object/],
  ["[".repeat(100_000), /line 1/],
])("a wrong value is named with its line (%#)", (text, sentence) => {
  expect(() => parseJsonFile("settings.json", text, settingsSchema)).toThrow(sentence);
});
