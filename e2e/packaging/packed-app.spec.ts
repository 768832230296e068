import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import manifest from "../../package.json" with { type: "json" };
import { DIST, ROOT } from "../../scripts/folders.ts";
import { NOTICES_FILE } from "../../scripts/notices.ts";
import { startStandIn } from "../electron-stand-in/index.ts";
import { collectProblems, expect, test } from "../support/fixtures.ts";
import { pdfOf, pngOf } from "../support/sample-files.ts";
import { openTerminal, runInTerminal, terminalScreen } from "../support/terminal.ts";
import { replies, send } from "../support/window.ts";
import { disarm, packApp } from "./pack-app.ts";
import { builtFiles, filesIn, TEST_CODE } from "./shipped.ts";
import { runAsUser } from "./work-tree.ts";

test.skip(process.platform !== "linux", "The stub of Electron is laid out as on Linux.");

const LOCKED = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages;
const NATIVE_MODULES = Object.keys(manifest.dependencies).filter((name) => name !== "node");

test("the packed app holds all it loads and no test code, and runs from where it is packed", async ({
  scratch,
  folder,
  user,
  model,
  context,
}) => {
  test.slow();
  const { resources, archive, unpacked } = await packApp(scratch);
  const [packed, onDisk] = [filesIn(archive), filesIn(unpacked)];

  await test.step("every built file is there, and what Node itself starts is a real file", () => {
    const wanted = [...builtFiles(DIST), ...Object.values(manifest.bin), manifest.main];
    expect(wanted.filter((path) => !packed.includes(path))).toEqual([]);
    expect(packed.filter((path) => /\.(node|[cm]js)$/.test(path) && !onDisk.includes(path))).toEqual([
      "dist/preload/preload.cjs",
    ]);
  });

  await test.step("each native module loads from outside the archive, with what it requires", async () => {
    const imports = NATIVE_MODULES.map((name) => `import "${name}";`).join("");
    await runAsUser(join(unpacked, "dist/node"), process.execPath, "--input-type=module", "--eval", imports);
  });

  await test.step("there is no test code, and no package that only development needs", () => {
    expect(packed.filter((path) => TEST_CODE.test(path))).toEqual([]);
    const packages = new Set(packed.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
    expect([...packages].filter((path) => LOCKED[path]?.dev || path === "node_modules/node")).toEqual([]);
    const bundled = packed
      .filter((path) => path.endsWith(NOTICES_FILE))
      .map((path) => readFileSync(join(archive, path)));
    expect(bundled.join("\n").match(/^(vitest|fast-check|@playwright\/test|@axe-core\/\w+) \d/m)?.[0]).toBeUndefined();
  });

  await test.step("licences go with it, also those of workers, fonts and libvips", () => {
    const notices = (target) => readFileSync(join(archive, "dist", target, NOTICES_FILE), "utf8");
    for (const name of ["react", "shiki", "@fontsource-variable/inter", "tailwindcss"])
      expect(notices("window")).toMatch(new RegExp(`^${name} \\d.*\\n\\n.*(Licen[cs]e|Copyright)`, "m"));
    expect(notices("node")).toMatch(/^openai \d/m);
    expect(filesIn(join(resources, "licences")).join()).toContain("sharp-libvips");
    expect(existsSync(join(archive, "LICENSE"))).toBe(true);
  });

  await disarm(archive);
  writeFileSync(join(folder, "menu.pdf"), pdfOf("Pistachio"));
  writeFileSync(join(folder, "cone.png"), await pngOf(4, 4));
  writeFileSync(join(folder, "schema.json"), '{"type":"object","required":["scoops"]}');
  const app = startStandIn(folder, { ...user.env, PARLOR_DIST: undefined }, [], join(archive, manifest.main));
  const page = await context.newPage();
  const problems = collectProblems(page);
  await app.showIn(page);

  await test.step("a chat uses ripgrep, sharp, workers, and `agent` from inside the fence", async () => {
    const calls = [
      { name: "grep", input: { pattern: "scoops" } },
      { name: "read", input: { path: "menu.pdf" } },
      { name: "read", input: { path: "cone.png" } },
      { name: "bash", input: { command: "agent --schema schema.json -p 'How many?'" } },
    ];
    model.script({ calls }, { text: '{"scoops":3}' }, { text: "```js\nlet served;\n```" });
    await send(page, "Look around.");
    await expect(replies(page).locator("code span[style]").first()).toBeVisible();
    expect(model.requests.at(-1).messages.slice(-calls.length)).toMatchObject([
      { isError: false, text: expect.stringContaining("schema.json:1:") },
      { isError: false, text: expect.stringContaining("Pistachio") },
      { isError: false, images: 1 },
      { isError: false, text: expect.stringMatching(/"scoops": ?3/) },
    ]);
  });

  await test.step("the terminal opens, and has `agent` on its PATH", async () => {
    model.script({ text: "Vanilla." });
    await openTerminal(page);
    await runInTerminal(page, "agent -p 'Name a flavour.'");
    await expect(terminalScreen(page)).toContainText("Vanilla.");
  });

  expect(problems).toEqual([]);
  expect(await app.quit()).toMatchObject({ code: 0, stderr: "" });
});

test("each system has an icon in its own format, and the app calls itself what its installer does", () => {
  const { appId, mac, win, linux } = parse(readFileSync(join(ROOT, "electron-builder.yml"), "utf8"));
  const opening = (...path) => readFileSync(join(ROOT, ...path)).toString("latin1", 0, 4);
  expect([opening(mac.icon), opening(win.icon), opening(linux.icon, "512x512.png")]).toEqual([
    "icns",
    "\0\0\x01\0",
    "\x89PNG",
  ]);
  expect(readFileSync(join(DIST, "node/desktop.cjs"), "utf8")).toContain(`"${appId}"`);
});
