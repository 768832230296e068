import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Every name under a folder with its kind, mode and bytes. Names and contents have one character for each byte. */
export function treeOf(folder: string, inside = ""): Record<string, string> {
  const bytes = (name: string) => Buffer.from(join(folder, name), "latin1");
  const entries = readdirSync(bytes(inside), "latin1").flatMap((base) => {
    const name = join(inside, base);
    const stats = lstatSync(bytes(name));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) return [[name, `link ${readlinkSync(bytes(name), "latin1")}`]];
    if (stats.isDirectory()) return [[name, `folder ${mode}`], ...Object.entries(treeOf(folder, name))];
    return [[name, stats.isFile() ? `file ${mode} ${readFileSync(bytes(name), "latin1")}` : "special"]];
  });
  return Object.fromEntries(entries);
}

/** Writes files, with their folders. */
export function putFiles(folder: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
