import { hash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { DIST, ROOT } from "./folders.ts";

/** What each of the environments in vite.config.ts is built from. */
const SOURCES = {
  client: ["renderer/**", "app/contract/**"],
  node: ["app/**", "main/**"],
  agent: ["main/agent.ts", "app/cli/**", "app/contract/**", "app/home.ts", "app/windows-paths.ts"],
  frame: ["renderer/sprinkles/frame/**", "renderer/styles/tokens.css", "app/contract/sprinkles.ts"],
  preload: ["preload/**", "app/contract/**"],
};
const SHARED_SOURCES = [
  "vite.config.ts",
  "scripts/notices.ts",
  "package.json",
  "package-lock.json",
  "tsconfig.base.json",
];

/** Builds the targets whose sources changed since they were last built. */
export async function buildStale(): Promise<void> {
  const stale = Object.entries(SOURCES)
    .map(([name, sources]) => ({ name, stamp: stampOf(name), print: fingerprint([...sources, ...SHARED_SOURCES]) }))
    .filter(({ stamp, print }) => !existsSync(stamp) || readFileSync(stamp, "utf8") !== print);
  if (stale.length === 0) return;

  console.error("Building Parlor…");
  prepareDist();
  const { createBuilder } = await import("vite");
  const builder = await createBuilder({ configFile: join(ROOT, "vite.config.ts"), configLoader: "native" });
  for (const { name, stamp, print } of stale) {
    const environment = builder.environments[name];
    if (!environment) throw new Error(`vite.config.ts has no environment named ${name}.`);
    rmSync(stamp, { force: true });
    await builder.build(environment);
    writeFileSync(stamp, print);
  }
}

function stampOf(target: string): string {
  return join(DIST, `.${target}.stamp`);
}

function fingerprint(patterns: string[]): string {
  const lines = globSync(patterns, { cwd: ROOT, exclude: ["**/*.test.*"] }).flatMap((path) => {
    const file = statSync(join(ROOT, path), { throwIfNoEntry: false });
    return file?.isFile() ? `${path} ${file.size} ${file.mtimeMs}` : [];
  });
  return hash("sha256", lines.sort().join("\n"));
}

/** Native modules and the commands' launchers are not bundled, so a build in another place needs a way to them. */
function prepareDist(): void {
  mkdirSync(DIST, { recursive: true });
  const modules = join(DIST, "node_modules");
  if (!DIST.startsWith(ROOT + sep) && !existsSync(modules))
    symlinkSync(join(ROOT, "node_modules"), modules, "junction");
  const launchers = join(DIST, "bin");
  if (!existsSync(launchers)) symlinkSync(join(ROOT, "bin"), launchers, "junction");
}

if (import.meta.main) {
  for (const target of Object.keys(SOURCES)) rmSync(stampOf(target), { force: true });
  await buildStale();
}
