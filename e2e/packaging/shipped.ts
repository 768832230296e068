import { globSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";

/** Also sources and their maps: all that runs is built. */
export const TEST_CODE = /(^|\/)(e2e|bench|scripts|tests?|__tests__)\/|\.(test|spec)\.|\.(tsx?|map)$/;

/** With forward slashes. Hidden ones, such as stamps and caches, are left out. */
export function filesIn(folder: string): string[] {
  return globSync("**", { cwd: folder, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
}

/** Every file that a build wrote, named as in a package. A build of its own also holds links, and tests' results. */
export function builtFiles(dist: string): string[] {
  return readdirSync(dist, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== "test-results")
    .flatMap(({ name }) => filesIn(join(dist, name)).map((path) => `dist/${name}/${path}`));
}
