import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "./folders.ts";

const ALLOWED = [
  ["renderer/chat", "../../app/contract/calls.ts"],
  ["preload", "electron"],
  ["app/contract", "zod"],
  ["app/engine", "../store/store.ts"],
  ["app/tools", "../engine/tool.ts"],
  ["app/cli/commands", "../../contract/errors.ts"],
  ["main/serve", "../../app/parlor.ts"],
];
const FORBIDDEN = [
  ["renderer/chat", "../../app/engine/engine.ts"],
  ["renderer", "../app/home.ts"],
  ["renderer", "node:fs/promises"],
  ["preload", "../main/host.ts"],
  ["app/contract", "../home.ts"],
  ["app/contract", "node:fs"],
  ["app/store", "../engine/core.ts"],
  ["app/engine", "../tools/read.ts"],
  ["app/engine", "../a-later-feature/index.ts"],
  ["app/engine", "electron"],
  ["app/tools", "react"],
  ["app/api", "../../e2e/scripted-model/index.ts"],
  ["app/cli", "../parlor.ts"],
  ["app/cli", "../store/store.ts"],
  ["app/cli/commands", "../../../main/host.ts"],
  ["app/cli", "zod"],
];

test("the linter refuses exactly the imports that point the wrong way", () => {
  const project = mkdtempSync(join(tmpdir(), "parlor-lint-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  copyFileSync(join(ROOT, "biome.json"), join(project, "biome.json"));
  const cases = [...ALLOWED, ...FORBIDDEN];
  for (const [index, [folder, name]] of cases.entries()) {
    const file = join(project, folder, `case-${index}.ts`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `import { thing } from "${name}";\nthing();\n`);
  }

  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const args = ["lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, [biome, ...args], { cwd: project, encoding: "utf8" });
  const refused = cases.filter((_, index) => new RegExp(`noRestrictedImports.*case-${index}\\.ts`).test(stdout));
  expect(refused).toEqual(FORBIDDEN);
});
